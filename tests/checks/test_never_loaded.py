from support import write


def shelves(count):
    return "".join(f"- Shelf {number} holds bisque ware\n" for number in range(1, count + 1))


def test_an_index_cut_at_the_load_limit_names_the_first_line_lost(claude_memory, findings_in):
    assert findings_in(claude_memory(shelves(200)), "never-loaded") == []
    message = "MEMORY.md is over the load limit of 200 lines, so 3 memories never load, from line 201: "
    assert findings_in(claude_memory(shelves(203)), "never-loaded") == [
        ("high", message + "“Shelf 201 holds bisque ware”.")
    ]


def test_topic_files_that_the_index_leaves_out(claude_memory, findings_in):
    folder = claude_memory("- [Kiln](kiln.md) — electric\n", kiln="It is electric.", van="Blue.", rent="Monthly.")
    assert findings_in(folder, "never-loaded") == [
        ("medium", "The index does not list rent.md and van.md, so the agent does not know to read there.")
    ]


def test_openclaw_cuts_the_middle_at_a_limit_that_is_a_setting(agent, home):
    agent.file("MEMORY.md", shelves(9))
    config = write(home / "limits.toml", "[limits]\nopenclaw_file_chars = 200\n")
    (finding,) = agent.findings("never-loaded", config=config)
    assert sorted(memory.line for memory in finding.memories) == [6, 7, 8]
