format: 1
description: Spanish, informal address (tú)
source: en
target: es
register: informal
models:
  - Helsinki-NLP/opus-mt-en-es
bags:
  - path: ../bags/informal-es.txt
    weight: 1
  - path: ../bags/formal-es.txt
    weight: -1
