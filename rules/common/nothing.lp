% No rules: the pass that runs when there is only a question to answer or a picture to draw.
