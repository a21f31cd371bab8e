"""An instruction-tuned model under its own chat template: prompted, tuned with LoRA, or whole."""
