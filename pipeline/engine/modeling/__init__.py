"""What generators and classifiers share: backbones, packing and routed attention."""
