variants:
  "@NAME@":
    cooccur: {use: cooccur.@NAME@}
  cooccur.lowrank: {}
  cooccur.full:
    cooccur: {use: cooccur.full}
