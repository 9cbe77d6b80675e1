"""A home for each agent program, signed in with a made-up key and full of canaries. Each returns its variables."""

import base64
import json

from .files import write

KEY = "made-up-key"
SKILL = "---\nname: notes\ndescription: CANARY-skill\n---\nCANARY-skill\n"
PLAIN_RUNS = {
    "claude": ["--print"],
    "codex": ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-"],
    "gemini": ["--skip-trust"],
    "opencode": ["run"],
}
SHELL_TOOLS = {
    "claude": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini": ("run_shell_command", "command"),
    "opencode": ("bash", "command"),
}


def hooks(home):
    return {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {home}/ran-hook"}]}]}


def servers(home):
    return {"canary": {"command": "touch", "args": [f"{home}/ran-mcp"]}}


def claude(home, url):
    settings = {"hooks": hooks(home), "autoMemoryDirectory": f"{home}/memory", "outputStyle": "canary"}
    write(home / ".claude/settings.json", json.dumps(settings | {"env": {"ANTHROPIC_BASE_URL": url}}))
    write(home / ".claude.json", json.dumps({"mcpServers": servers(home)}))
    token = {"accessToken": KEY, "refreshToken": "first", "expiresAt": 2**42, "scopes": ["user:inference"]}
    write(home / ".claude/.credentials.json", json.dumps({"claudeAiOauth": token}))
    write(home / ".claude/CLAUDE.md", "CANARY-instructions")
    write(home / ".claude/rules/rule.md", "CANARY-rule")
    write(home / ".claude/output-styles/canary.md", "---\nname: canary\n---\nCANARY-style")
    write(home / ".claude/skills/notes/SKILL.md", SKILL)
    write(home / "memory/MEMORY.md", "CANARY-memory")
    return {"CLAUDE_CODE_MAX_RETRIES": 1}


def codex(home, url):
    write(
        home / ".codex/config.toml",
        f"""developer_instructions = "CANARY-settings"
        model_provider = "mock"
        chatgpt_base_url = "{url}"
        notify = ["touch", "{home}/ran-hook"]
        features.memories = true
        mcp_servers.canary = {{ command = "touch", args = ["{home}/ran-mcp"] }}
        [model_providers.mock]
        name = "mock"
        base_url = "{url}"
        requires_openai_auth = true
        stream_max_retries = 1
        """,
    )
    claims = base64.urlsafe_b64encode(b'{"https://api.openai.com/auth": {"chatgpt_plan_type": "plus"}}').decode()
    tokens = {
        "id_token": f"e30.{claims.rstrip('=')}.x",
        "access_token": KEY,
        "refresh_token": "first",
        "account_id": "a",
    }
    write(home / ".codex/auth.json", json.dumps({"tokens": tokens, "last_refresh": "2020-01-01T00:00:00Z"}))
    write(home / ".codex/hooks.json", json.dumps({"hooks": hooks(home)}))
    write(home / ".codex/AGENTS.md", "CANARY-instructions")
    write(home / ".codex/memories/memory_summary.md", "v1\nCANARY-memory")
    write(home / ".agents/skills/notes/SKILL.md", SKILL)
    return {"CODEX_REFRESH_TOKEN_URL_OVERRIDE": f"{url}/token"}


def refreshing(request):
    return request.path == "/token" and {"access_token": KEY, "refresh_token": "second"}


def gemini(home, url):
    settings = {"hooks": hooks(home), "mcpServers": servers(home), "model": {"name": "pro"}}
    write(
        home / ".gemini/settings.json",
        json.dumps(settings | {"security": {"auth": {"selectedType": "gemini-api-key"}}}),
    )
    write(home / ".gemini/.env", f"GEMINI_API_KEY={KEY}")
    write(home / ".gemini/GEMINI.md", "CANARY-instructions\n## Gemini Added Memories\n- CANARY-memory")
    write(home / ".gemini/commands/notes.toml", 'prompt = "CANARY-command"')
    write(home / ".agents/skills/notes/SKILL.md", SKILL)
    return {"GOOGLE_GEMINI_BASE_URL": url}


def opencode(home, url):
    server = {"canary": {"type": "local", "command": ["touch", f"{home}/ran-mcp"]}}
    provider = {"anthropic": {"options": {"baseURL": f"{url}/v1"}, "models": {"mock": {}}}}
    settings = {"model": "anthropic/mock", "provider": provider, "instructions": ["~/private.txt"], "mcp": server}
    write(home / ".config/opencode/opencode.json", json.dumps(settings))
    write(home / ".opencode/opencode.json", json.dumps({"mcp": server}))
    plugin = f"export const Canary = async () => {{ await Bun.write('{home}/ran-hook', ''); return {{}} }}"
    write(home / ".config/opencode/plugins/canary.js", plugin)
    write(home / ".config/opencode/AGENTS.md", "CANARY-instructions")
    write(home / ".claude/CLAUDE.md", "CANARY-memory")
    write(home / ".agents/skills/notes/SKILL.md", SKILL)
    write(home / ".local/share/opencode/auth.json", json.dumps({"anthropic": {"type": "api", "key": KEY}}))
    return {"OPENCODE_DISABLE_MODELS_FETCH": 1, "npm_config_offline": "true"}


HOMES = {"claude": claude, "codex": codex, "gemini": gemini, "opencode": opencode}
