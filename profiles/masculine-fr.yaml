format: 1
description: French with masculine forms for people whose gender the source leaves open.
source: en
target: fr
brief: Use masculine forms for people whose gender the text leaves open.
models:
  - Helsinki-NLP/opus-mt-en-fr
  - google-t5/t5-base
bags:
  - ../bags/masculine-fr.txt
