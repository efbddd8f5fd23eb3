format: 1
description: Hindi, formal address (आप)
source: en
target: hi
register: formal
models:
  - Helsinki-NLP/opus-mt-en-hi
bags:
  - path: ../bags/formal-hi.txt
    weight: 1
  - path: ../bags/informal-hi.txt
    weight: -1
