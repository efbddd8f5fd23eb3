format: 1
description: Russian, informal address (ты), from model-written examples
source: en
target: ru
register: informal
styles:
  - path: ../styles/informal-ru.tsv
    weight: 1
