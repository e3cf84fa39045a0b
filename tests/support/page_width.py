"""Find what runs off the edge of a notebook in JupyterLab, in a narrow window."""

import nbformat

WINDOW = 900  # pixels, with the file browser open beside the notebook
SPARE = 0.04  # of a cell's width, left free by equations in case other fonts are wider

_MEASURE = """async spare => {
    const found = [];
    for (const cell of jupyterapp.shell.currentWidget.content.widgets) {
        const text = cell.node.querySelector('.jp-RenderedMarkdown');
        for (const folded of text.querySelectorAll('details')) folded.open = true;
        const box = text.getBoundingClientRect();
        const edge = box.right - parseFloat(getComputedStyle(text).paddingRight);
        const sources = [...cell.model.sharedModel.source.matchAll(/\\$\\$.*?\\$\\$/gs)];
        const displayed = [...text.querySelectorAll('mjx-container[display] mjx-math')];
        if (displayed.length != sources.length) found.push(`not typeset: ${sources}`);
        for (const part of text.querySelectorAll('mjx-math, table, img, pre, code')) {
            const {left, right} = part.getBoundingClientRect();
            const room = edge - part.closest('p, li, div').getBoundingClientRect().left;
            // The space at which inline code wraps may hang into the padding, and nothing is lost.
            const limit = part.localName == 'code' ? box.right : edge;
            const excess = displayed.includes(part)
                ? right - left - room * (1 - spare)
                : Math.max(right - limit, part.scrollWidth - part.clientWidth - 1);
            const name = sources[displayed.indexOf(part)]?.[0] ?? part.textContent.slice(0, 80);
            if (excess > 1) found.push(`${part.localName}, by ${Math.round(excess)} px: ${name}`);
        }
        for (const picture of text.querySelectorAll('img'))
            if (!picture.alt) found.push(`no text alternative: ${picture.src.slice(0, 80)}`);
        for (const error of text.querySelectorAll('mjx-merror'))
            found.push(`not typeset: ${error.dataset.mjxError}`);
    }
    return found;
}"""
# JupyterLab lays out only the cells near the window, unless windowing is off.
_OPEN = """async path => {
    if (jupyterapp.shell.currentWidget?.context) jupyterapp.shell.currentWidget.dispose();
    const kernelPreference = {shouldStart: false, canStart: false};
    const panel = await jupyterapp.commands.execute('docmanager:open', {path, kernelPreference});
    await panel.context.ready;
    panel.content.notebookConfig = {...panel.content.notebookConfig, windowingMode: 'none'};
}"""
# A cell is ready when it has a size and MathJax has left no dollar sign in its text.
_ALL_TYPESET = """count => {
    const cells = jupyterapp.shell.currentWidget?.content?.widgets ?? [];
    return cells.length == count && cells.every(cell => {
        const text = cell.node.querySelector('.jp-RenderedMarkdown');
        if (!text?.offsetWidth || !text.childElementCount) return false;
        const copy = text.cloneNode(true);
        copy.querySelectorAll('code, mjx-container').forEach(part => part.remove());
        return !/\\$.*\\$/s.test(copy.textContent);
    }) && document.fonts.status == 'loaded';
}"""


def too_wide(page, folder, name, texts):
    """Show these Markdown cells as a notebook with no kernel, and say what does not fit."""
    shown = [nbformat.v4.new_markdown_cell(text) for text in texts]
    nbformat.write(nbformat.v4.new_notebook(cells=shown), folder / f"{name}.ipynb")
    page.evaluate(_OPEN, f"{name}.ipynb")
    page.wait_for_function(_ALL_TYPESET, arg=len(shown), polling=200)
    return page.evaluate(_MEASURE, SPARE)
