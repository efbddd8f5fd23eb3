format: 1
description: French, formal address (vous)
source: en
target: fr
register: formal
models:
  - Helsinki-NLP/opus-mt-en-fr
  - google-t5/t5-base
bags:
  - path: ../bags/formal-fr.txt
    weight: 1
  - path: ../bags/informal-fr.txt
    weight: -1
