format: 1
description: Italian, informal address (tu)
source: en
target: it
register: informal
models:
  - Helsinki-NLP/opus-mt-en-it
bags:
  - path: ../bags/informal-it.txt
    weight: 1
  - path: ../bags/formal-it.txt
    weight: -1
