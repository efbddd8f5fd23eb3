format: 1
description: Arabic with feminine forms for people whose gender the source leaves open.
source: en
target: ar
brief: Use feminine forms for people whose gender the text leaves open.
models:
  - Helsinki-NLP/opus-mt-en-ar
bags:
  - ../bags/feminine-ar.txt
