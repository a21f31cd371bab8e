from benchmarks.labeller import score


def test_the_held_out_figures_beat_the_baselines(real_data):
    location, gender, dulemon = score(real_data, "held-out")
    # The constants are the baselines' figures on the whole of KvPI's validation file.
    assert location.labeller["F1"] > max(location.baseline["F1"], 0.78)
    assert gender.labeller["F1"] > max(gender.baseline["F1"], 0.43)
    assert dulemon.labeller["accuracy"] > dulemon.baseline["accuracy"]
    assert dulemon.labeller["macro F1"] > dulemon.baseline["macro F1"]
