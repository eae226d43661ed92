import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from helpers.analysis import regression

RNG = np.random.default_rng(0)
CAUSES = RNG.normal(size=(20, 4))
VECTORS = pd.DataFrame(CAUSES @ RNG.normal(size=(4, 50)) + RNG.normal(0, 0.5, (20, 50)))
PARAMETERS = pd.DataFrame({"kept": CAUSES[:, 0] + RNG.normal(0, 0.2, 20), "lost": RNG.normal(size=20)})


def test_it_is_scikit_learns_nested_ridge():
    ridge = RidgeCV(50 * regression.PENALTIES, alpha_per_target=True)
    predicted = cross_val_predict(ridge, VECTORS / VECTORS.std(ddof=0), PARAMETERS, cv=LeaveOneOut())
    errors = regression.held_out_errors(VECTORS.to_numpy(), PARAMETERS.to_numpy())
    assert errors == pytest.approx((PARAMETERS - predicted).to_numpy(), abs=1e-6)


def test_a_kept_parameter_is_found_and_another_is_not():
    table = regression.recovery(VECTORS, PARAMETERS, permutations=199)
    assert table.q2["kept"] > 0.8 and table.p_holm["kept"] == 0.01 and table.q2["lost"] < 0.1 < table.p_holm["lost"]


def test_false_alarms_for_a_parameter_that_few_phones_have():
    skewed = PARAMETERS.assign(rare=np.arange(20) < 3, steep=np.exp(2 * CAUSES[:, 1]))
    assert 0.02 < regression.false_alarms(VECTORS[:12], skewed, tables=100) <= 0.07
