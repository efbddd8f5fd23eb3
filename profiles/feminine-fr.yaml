format: 1
description: French with feminine forms for people whose gender the source leaves open.
source: en
target: fr
brief: Use feminine forms for people whose gender the text leaves open.
models:
  - Helsinki-NLP/opus-mt-en-fr
  - google-t5/t5-base
bags:
  - ../bags/feminine-fr.txt
