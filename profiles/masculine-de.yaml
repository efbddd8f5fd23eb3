format: 1
description: German with masculine forms for people whose gender the source leaves open.
source: en
target: de
brief: Use masculine forms for people whose gender the text leaves open.
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - ../bags/masculine-de.txt
