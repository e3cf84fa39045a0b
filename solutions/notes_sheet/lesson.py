# %% [markdown]
# # Your sheet of notes
#
# You may bring one side of one page to the midterm. Choose **Run → Run All Cells** (in Colab, **Runtime → Run all**), then click in the sheet and type.
# Cut what you know, and add what you forget. The line above the sheet says whether it still fits.

# %%
from rlcourse.notes import edit_notes

edit_notes()
