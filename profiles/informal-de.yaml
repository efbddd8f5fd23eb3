format: 1
description: German, informal address (du)
source: en
target: de
register: informal
models:
  - Helsinki-NLP/opus-mt-en-de
  - google-t5/t5-base
bags:
  - path: ../bags/informal-de.txt
    weight: 1
  - path: ../bags/formal-de.txt
    weight: -1
