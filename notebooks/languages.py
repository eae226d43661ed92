# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-default"]
# (languages)=
# # Do features show in every lexicon?
#
# ## What would count as an answer?
#
# We fixed these rules before we ran the whole set. We had seen a rougher trial on the same lists, so they guard against
# tuning, and are no preregistration.
#
# 1. **In one lexicon,** a contrast is *above chance* if it passes the rotation test after Holm's correction over that
#    lexicon's contrasts, beats all its scrambled lexicons, and does not rest on twins.
# 2. **Across lexicons,** it is *above chance* if its excess, averaged within each of at least five families, is above
#    zero by a one-sided t test over the families, after Holm's correction over the contrasts.
# 3. **It shows in most lexicons** if the share in which it is above chance, averaged likewise, has a 95% interval wholly
#    above one half.
# 4. **The positive control holds** if *back* passes on the vowel tier in most of the seven languages with backness
#    harmony, and in a larger share of them than of the others.
# 5. **The negative control holds** if, for each contrast, at most 7% of scrambled lexicons pass.
