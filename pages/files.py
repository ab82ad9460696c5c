"""How many tokens are in this folder or data set, and which files or rows are too long?"""

from components.files.dataset import show_dataset
from components.files.folder import show_folder
from components.files.inputs import pick_models
from components.widgets.tabs import open_tab

models = pick_models()
name, tab = open_tab("files_tab", {"folder": "Folder", "dataset": "Data set"})
with tab:
    if name == "folder":
        show_folder(models)
    else:
        show_dataset(models)
