"""The texts that the training lab opens on."""

TRAINING = """\
The lighthouse keeper kept a notebook. Every morning she wrote down the weather, and every \
evening she wrote down the ships that had passed. On Monday the wind was from the north, and \
three fishing boats went out before the sun was up. On Tuesday the wind was from the west, and \
the boats stayed in the harbour while the fishermen mended their nets. On Wednesday there was \
fog, so she sounded the horn all through the night and nobody in the village slept.

The keeper noticed that she was writing the same words again and again: wind, water, weather, \
morning, evening, north, south. To save paper she invented a short sign for each of them. Then \
she noticed that some of the signs were always standing together, so she invented signs for \
those pairs as well. By the end of the winter a whole day of weather fitted on a single line.

In the spring an inspector came to read the notebook, and he could not understand a word of it. \
The keeper handed him the list of signs, in the order in which she had invented them. With the \
list beside him he could read everything. But when he tried writing a letter to his sister with \
the same signs, he found that they saved him very little, because his letter was not about the \
weather.
"""

UNSEEN = """\
My dear sister, the journey here took nine hours by train and another two by cart. The food is \
plain, the beds are hard, and I have caught a cold. Please send thick socks and a good novel.
"""
