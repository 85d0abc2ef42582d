-- Code lenses, which Neovim leaves off until it is asked.
local M = {}

function M.show(buffer)
  if vim.g.yanxi_code_lenses == false or vim.g.yanxi_code_lenses == 0 then
    return
  elseif vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

--- From 0.12 on, Neovim does this by itself when the server asks.
function M.refresh(client)
  for buffer in pairs(vim.lsp.codelens.enable and {} or client.attached_buffers) do
    M.show(buffer)
  end
end

function M.list_callers(command, context)
  local client, locations = vim.lsp.get_client_by_id(context.client_id), command.arguments[3]
  if #locations == 0 then
    return require("yanxi.clients").say("no callers", vim.log.levels.INFO)
  end
  local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
  vim.fn.setqflist({}, " ", { title = "Yanxi: " .. command.title, items = items })
  vim.cmd("botright copen")
end

return M
