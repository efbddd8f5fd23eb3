format: 1
description: German, formal address (Sie)
source: en
target: de
register: formal
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - path: ../bags/formal-de.txt
    weight: 1
  - path: ../bags/informal-de.txt
    weight: -1
