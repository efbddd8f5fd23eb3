format: 1
description: Spanish, formal address (usted)
source: en
target: es
register: formal
models:
  - Helsinki-NLP/opus-mt-en-es
bags:
  - path: ../bags/formal-es.txt
    weight: 1
  - path: ../bags/informal-es.txt
    weight: -1
