"""A model on loopback that streams in Anthropic's, OpenAI's and Google's formats, for trials of real agent programs."""

import json

from .service import Reply

ANSWER = {"findings": [{"why": "mock answer"}]}
USAGE = {"input_tokens": 9, "output_tokens": 9, "total_tokens": 18}


class MockModel:
    """`mode` is answer, cut, refusal, a status, or tool: a call of `tool`, a name and its arguments, then an answer."""

    def __init__(self, mode="answer", tool=None):
        self.mode, self.tool, self.asked = mode, tool, []

    def __call__(self, request):
        path = request.path.lower()
        formats = {"/messages": anthropic, "/responses": openai, "generatecontent": google}
        speak = next((speak for ending, speak in formats.items() if path.endswith(ending)), None)
        if request.method != "POST" or not speak:
            return Reply({}, 404)
        self.asked.append(request)
        if isinstance(self.mode, int):
            error = {"type": "error", "code": self.mode, "message": "Not now."}
            return Reply(
                {"type": "error", "error": error}, self.mode, {"Retry-After": 1, "Content-Type": "application/json"}
            )
        events = list(speak(request.body, self.mode, self.tool if len(self.asked) == 1 else None))
        if path.endswith(":generatecontent"):
            return events[0]
        named = ((f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events)
        stream = "".join(f"{name}data: {data}\n\n" for name, data in named)
        return Reply(stream.encode(), headers={"Content-Type": "text/event-stream"})


def text_for(mode):
    return {"cut": json.dumps(ANSWER)[:20], "refusal": ""}.get(mode, json.dumps(ANSWER))


def anthropic(body, mode, tool):
    is_structured = any(offered["name"] == "StructuredOutput" for offered in body.get("tools", []))
    if not tool and is_structured and mode in ("answer", "tool"):
        tool = "StructuredOutput", ANSWER
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": message | {"usage": USAGE}}
    if tool:
        block = {"type": "tool_use", "id": f"toolu_{len(body['messages'])}", "name": tool[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(tool[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text_for(mode)}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if tool else {"cut": "max_tokens", "refusal": "refusal"}.get(mode, "end_turn")
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": USAGE}
    yield {"type": "message_stop"}


def openai(body, mode, tool):
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    if tool:
        item = {"type": "function_call", "call_id": "call_1", "name": tool[0], "arguments": json.dumps(tool[1])}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text_for(mode)}]}
    yield {"type": "response.output_item.done", "item": item}
    if reason := {"cut": "max_output_tokens", "refusal": "content_filter"}.get(mode):
        yield {"type": "response.incomplete", "response": {"id": "resp_1", "incomplete_details": {"reason": reason}}}
    else:
        yield {"type": "response.completed", "response": {"id": "resp_1", "usage": USAGE}}


def google(body, mode, tool):
    part = {"functionCall": {"name": tool[0], "args": tool[1]}} if tool else {"text": text_for(mode)}
    reason = {"cut": "MAX_TOKENS", "refusal": "SAFETY"}.get(mode, "STOP")
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": reason}
    yield {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 9}}
