"""TensorFlow's GraphDef and SavedModel, binary and text, without TensorFlow."""

from irlog.frontends.tensorflow.sources import adopt, read

__all__ = ["adopt", "read"]
