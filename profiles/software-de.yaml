format: 1
description: German, software interfaces and manuals. It gains little alone; add the client's memory with --memory.
source: en
target: de
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - path: ../bags/software-de.txt
    weight: 1
    binding: false
  - path: ../bags/medical-de.txt
    weight: -1
    binding: false
glossaries:
  - path: ../lexicons/software.en-de.tsv
    binding: false
