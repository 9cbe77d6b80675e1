"""Rewrites a JSON Schema in the subset that every provider's structured output accepts."""

from .contract import Schema

_KEPT = ("type", "enum", "description")


def strict(schema: Schema) -> Schema:
    """With references inlined, every property required and no other allowed. The schema must not be recursive."""

    def rewritten(node: Schema) -> Schema:
        if "$ref" in node:
            return rewritten(schema["$defs"][node["$ref"].rpartition("/")[2]])
        result = {key: node[key] for key in _KEPT if key in node}
        if "enum" in node and all(isinstance(value, str) for value in node["enum"]):
            result["type"] = "string"
        if "anyOf" in node:
            result["anyOf"] = [rewritten(option) for option in node["anyOf"]]
        if "items" in node:
            result["items"] = rewritten(node["items"])
        if "properties" in node:
            properties = {name: rewritten(value) for name, value in node["properties"].items()}
            result |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return result

    return rewritten(schema)
