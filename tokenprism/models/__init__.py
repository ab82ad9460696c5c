"""The one table of models, and the way from any spelling of a name to its row."""

from tokenprism.models.finding import api_name, find_model
from tokenprism.models.model import Limits, Model
from tokenprism.models.table import MODELS

__all__ = ["MODELS", "Limits", "Model", "api_name", "find_model"]
