# The GEC paper's MultiEnc-enc.
extends: gec-multienc-dec
model: {context: encoder}
