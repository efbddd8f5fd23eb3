# Written by `ppnmt adapt`, which may replace it. Keep your own changes in a profile that extends this one.
format: 1
description: Trained on past work, from model
source: en
target: de
models:
- ./model
adapter: ./trained.safetensors
glossaries:
- path: ./dictionary.tsv
  binding: false
injection: append
