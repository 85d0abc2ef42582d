-- Turns the words of a command line into a tool's arguments, by the tool's JSON Schema.
local M = {}

--- Split at white space. Quotes at the start of a word or a value hold it together.
--- Each word is `{ name = "...", text = "..." }`, with a name only for `name=text`.
function M.words(line)
  local words, rest = {}, vim.trim(line)
  while rest ~= "" do
    local name, value = rest:match("^([%a_][%w_]*)=(.*)")
    value = value or rest
    local quote, text, after = value:match("^([\"'])(.-)%1%f[%s%z](.*)")
    if not quote then
      text, after = value:match("^(%S*)(.*)")
    end
    table.insert(words, { name = name, text = text })
    rest = vim.trim(after)
  end
  return words
end

--- A parameter's schema, without the `null` that an optional one allows.
function M.schema(tool, name)
  local schema = tool.parameters.properties[name]
  schema = schema and schema.anyOf and schema.anyOf[1] or schema
  local reference = schema and schema["$ref"]
  return reference and tool.parameters["$defs"][reference:match("[^/]*$")] or schema
end

--- What does not convert stays text, for the server to refuse with its reason.
local function converted(schema, text)
  if not schema or schema.type == "string" then
    return text
  end
  local is_json, value = pcall(vim.json.decode, text)
  if is_json then
    return value
  end
  return text
end

--- The required parameters that have no value yet, in order.
function M.lacking(tool, arguments)
  return vim.tbl_filter(function(name)
    return arguments[name] == nil
  end, tool.parameters.required or {})
end

--- The parameters that bare words go to, in order.
function M.unnamed(tool, arguments)
  local names = M.lacking(tool, arguments)
  return #names == 0 and M.schema(tool, "module") and not arguments.module and { "module" } or names
end

--- Bare words fill the required parameters, and the last of those takes all that are left.
---@return table? arguments
---@return string? problem
function M.parse(tool, words)
  local arguments, bare = vim.empty_dict(), {}
  for _, word in ipairs(words) do
    if word.name then
      arguments[word.name] = converted(M.schema(tool, word.name), word.text)
    else
      table.insert(bare, word.text)
    end
  end
  local names = M.unnamed(tool, arguments)
  if #names == 0 and #bare > 0 then
    return nil, ("%s has no place for `%s`; give it as name=value"):format(tool.name, bare[1])
  end
  for index = 1, math.min(#names, #bare) do
    local text = table.concat(bare, " ", index, index == #names and #bare or index)
    arguments[names[index]] = converted(M.schema(tool, names[index]), text)
  end
  return arguments
end

return M
