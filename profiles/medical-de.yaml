format: 1
description: German, medical text. It gains little alone; add the client's memory with --memory.
source: en
target: de
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - path: ../bags/medical-de.txt
    weight: 1
    binding: false
  - path: ../bags/software-de.txt
    weight: -1
    binding: false
glossaries:
  - path: ../lexicons/medical.en-de.tsv
    binding: false
