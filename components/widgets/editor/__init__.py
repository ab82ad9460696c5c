"""The live editor that Compare and Prompt share: its ES modules, and its counts on the server."""
