format: 1
description: German with feminine forms for people whose gender the source leaves open.
source: en
target: de
brief: Use feminine forms for people whose gender the text leaves open.
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - ../bags/feminine-de.txt
