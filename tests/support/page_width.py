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
            const excess = displayed.includes(part)
                ? right - left - room * (1 - spare)
                : Math.max(right - edge, part.scrollWidth - part.clientWidth - 1);
            const name = sources[displayed.indexOf(part)]?.[0] ?? part.textContent.slice(0, 80);
            if (excess > 1) found.push(`${part.localName}, by ${Math.round(excess)} px: ${name}`);
        }
        for (const error of text.querySelectorAll('mjx-merror'))
            found.push(`not typeset: ${error.dataset.mjxError}`);
    }
    return found;
}"""
# JupyterLab lays out only the cells near the window, unless windowing is off. A cell is ready when
# it has a size and MathJax has left no dollar sign in its text.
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


def start_lab(page, address):
    """Open JupyterLab as it is by default, but laying out every cell of a notebook."""
    page.goto(address("lab"))
    page.wait_for_function("window.jupyterapp?.commands.hasCommand('docmanager:open')")
    page.evaluate("async () => { await jupyterapp.restored }")


def too_wide(page, folder, name, texts):
    """Show these Markdown cells as a notebook with no kernel, and say what does not fit."""
    shown = [nbformat.v4.new_markdown_cell(text) for text in texts]
    nbformat.write(nbformat.v4.new_notebook(cells=shown), folder / f"{name}.ipynb")
    page.evaluate(
        """async path => {
            const kernelPreference = {shouldStart: false, canStart: false};
            const panel = await jupyterapp.commands.execute(
                'docmanager:open', {path, kernelPreference});
            await panel.context.ready;
            const notebook = panel.content;
            notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: 'none'};
        }""",
        f"{name}.ipynb",
    )
    page.wait_for_function(_ALL_TYPESET, arg=len(shown), polling=200)
    found = page.evaluate(_MEASURE, SPARE)
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    return found
