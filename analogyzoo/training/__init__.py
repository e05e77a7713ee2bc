"""One trainer for every recipe, on a CPU, one GPU or many processes."""

from analogyzoo.training.trainer import train

__all__ = ["train"]
