format: 1
description: German with masculine forms for people whose gender the source leaves open.
source: en
target: de
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - ../bags/masculine-de.txt
