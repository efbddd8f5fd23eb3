format: 1
description: Italian, formal address (Lei)
source: en
target: it
register: formal
models:
  - Helsinki-NLP/opus-mt-en-it
bags:
  - path: ../bags/formal-it.txt
    weight: 1
  - path: ../bags/informal-it.txt
    weight: -1
