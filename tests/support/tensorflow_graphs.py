"""Small GraphDefs, written a node to a line and built without TensorFlow."""

from google.protobuf import text_format

import irlog
from irlog.frontends.tensorflow.proto import message

GraphDef, SavedModel = message("GraphDef", for_text=True), message("SavedModel", for_text=True)


def attr(name, value):
    return f'attr {{ key: "{name}" value {{ {value} }} }}'


def const(content="float_val: 1", dtype="DT_FLOAT"):
    return attr("dtype", f"type: {dtype}") + attr("value", f"tensor {{ dtype: {dtype} {content} }}")


def colocated(*names):
    return attr("_class", "list { " + " ".join(f's: "loc:@{name}"' for name in names) + " }")


def node_text(lines, field="node"):
    """Each line is `name Op input...`, and then any more fields after a bar."""
    text = ""
    for line in filter(str.strip, lines.splitlines()):
        head, _, more = line.partition("|")
        name, op, *inputs = head.split()
        text += f'{field} {{ name: "{name}" op: "{op}" input: {inputs} {more} }}\n'
    return text


def function(name, arguments, returns, lines, more=""):
    signature = [f'input_arg {{ name: "{each}" }}' for each in arguments.split()]
    signature += [f'output_arg {{ name: "{each}" }}' for each in returns]
    rets = " ".join(f'ret {{ key: "{key}" value: "{value}" }}' for key, value in returns.items())
    body = node_text(lines, "node_def")
    return f'function {{ signature {{ name: "{name}" {" ".join(signature)} }} {body} {rets} {more} }}'


def graph_text(lines, *functions):
    return node_text(lines) + (f"library {{ {' '.join(functions)} }}" if functions else "")


def graph_def(lines, *functions):
    return text_format.Parse(graph_text(lines, *functions), GraphDef())


def listing(nodes):
    return [" ".join([node.name, node.op, *node.input]) for node in nodes]


def simplified(lines, solver, outputs=None, rules="simplify"):
    """The nodes that are left, placeholders aside. The source is untouched, and a second run changes nothing."""
    source = graph_def(lines)
    output = irlog.analyze(source, rules, solver, outputs=outputs).output
    assert source == graph_def(lines)
    assert irlog.analyze(output, rules, solver, outputs=outputs).output == output
    return listing(node for node in output.node if node.op != "Placeholder")


def unchanged(lines):
    return listing(node for node in graph_def(lines).node if node.op != "Placeholder")
