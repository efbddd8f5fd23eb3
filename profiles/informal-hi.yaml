format: 1
description: Hindi, informal address (तुम)
source: en
target: hi
register: informal
models:
  - Helsinki-NLP/opus-mt-en-hi
bags:
  - path: ../bags/informal-hi.txt
    weight: 1
  - path: ../bags/formal-hi.txt
    weight: -1
