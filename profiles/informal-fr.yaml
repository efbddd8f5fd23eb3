format: 1
description: French, informal address (tu)
source: en
target: fr
register: informal
models:
  - Helsinki-NLP/opus-mt-en-fr
  - google-t5/t5-base
bags:
  - path: ../bags/informal-fr.txt
    weight: 1
  - path: ../bags/formal-fr.txt
    weight: -1
