import gc

gc.set_threshold(20_000)  # as the command does, and like it before the imports
