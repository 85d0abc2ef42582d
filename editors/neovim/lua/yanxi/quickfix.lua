-- A project's findings as a quickfix list that stays up to date.
local clients = require("yanxi.clients")

local M = {}

local TYPES = { "E", "W", "I" }
local QUIET_MS = 200

local lists = {} -- By root: the quickfix list's identifier.
local timers = {}

local function items_of(findings, encoding)
  -- Neovim turns the server's columns into bytes, and hands each finding back as `user_data`.
  local items = vim.lsp.util.locations_to_items(findings, encoding)
  for index, item in ipairs(items) do
    local found = item.user_data
    item.text, item.type = ("%s [%s]"):format(found.message, found.code), TYPES[found.severity]
    item.user_data = { severity = found.severity, index = index }
  end
  table.sort(items, function(one, other)
    local a, b = one.user_data, other.user_data
    return a.severity < b.severity or (a.severity == b.severity and a.index < b.index)
  end)
  return items
end

local function existing(root)
  local list = lists[root] and vim.fn.getqflist({ id = lists[root], nr = 0, idx = 0 })
  return list and list.id ~= 0 and list or nil
end

local function fill(client, on_filled, is_unasked)
  clients.request(client, "yanxi/findings", nil, function(findings)
    on_filled(items_of(findings, client.offset_encoding))
  end, is_unasked)
end

function M.open(client)
  local root = client.root_dir
  fill(client, function(items)
    local list = existing(root)
    if list then
      vim.cmd(("silent %dchistory"):format(list.nr))
    end
    vim.fn.setqflist({}, list and "r" or " ", { title = "Yanxi: " .. vim.fs.basename(root), items = items })
    lists[root] = vim.fn.getqflist({ id = 0 }).id
    if #items > 0 then
      vim.cmd("botright copen")
    else
      clients.say("no findings", vim.log.levels.INFO)
    end
  end)
end

--- Other lists are left alone, and so is the place in this one.
function M.refresh_soon(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if not client or not lists[client.root_dir] then
    return
  end
  local root = client.root_dir
  local function replace(items)
    local list = existing(root)
    if list then
      vim.fn.setqflist({}, "r", { id = list.id, items = items, idx = math.max(1, math.min(list.idx, #items)) })
    end
  end
  timers[root] = timers[root] or vim.uv.new_timer()
  timers[root]:start(QUIET_MS, 0, function()
    vim.schedule(function()
      if existing(root) and not client:is_stopped() then
        fill(client, replace, true)
      end
    end)
  end)
end

return M
