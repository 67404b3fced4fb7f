-- Makes the names that a script can use. Nothing here gives a clock, chance, an address or a way to catch an error.
local api, hooks, sorted_keys, unknown = ...

local MOST_SEARCHED = 100000
local MOST_SOUGHT = 200

local function only(library, names)
	local kept = {}
	for name in names:gmatch("%S+") do
		kept[name] = library[name]
	end
	return kept
end

local function is_list(items)
	local size, last = 0, 0
	for key in items do
		if type(key) ~= "number" or key < 1 or key % 1 ~= 0 then
			return false
		end
		size += 1
		last = if key > last then key else last
	end
	return size == last
end

local function in_order(items, ...)
	if type(items) ~= "table" then
		return items, ...
	elseif is_list(items) then
		return ipairs(items)
	end
	local keys, at = sorted_keys(items), 0
	return function()
		repeat
			at += 1
		until keys[at] == nil or items[keys[at]] ~= nil
		return keys[at], rawget(items, keys[at])
	end
end

local function next_in_order(items, after)
	local keys = sorted_keys(items)
	local at = if after == nil then 0 else table.find(keys, after) or error("“next” was given a key that is gone.", 0)
	return keys[at + 1], rawget(items, keys[at + 1])
end

local function plain(value)
	local kind = type(value)
	if kind == "userdata" then
		return tostring(value)
	end
	return if kind == "table" or kind == "function" then "a " .. kind else value
end

-- A string's methods are this same table, so it is changed in place.
local format = string.format
function string.format(pattern, ...)
	local values = table.pack(...)
	for at = 1, values.n do
		values[at] = plain(values[at])
	end
	return format(pattern, table.unpack(values, 1, values.n))
end

-- A search cannot be interrupted, and its time is the product of the two lengths.
for name, search in only(string, "find gmatch gsub match split") do
	string[name] = function(text, sought, ...)
		if (type(text) == "string" and #text > MOST_SEARCHED) or (type(sought) == "string" and #sought > MOST_SOUGHT) then
			error(format("A search takes at most %d bytes of text, and a pattern of %d.", MOST_SEARCHED, MOST_SOUGHT), 0)
		end
		return search(text, sought, ...)
	end
end
string.pack, string.packsize, string.unpack = nil, nil, nil

local tables = only(table, "clear clone concat create find freeze insert pack remove unpack")

local function less(a, b)
	return a < b
end

-- With a function to call, a sort can be interrupted.
function tables.sort(items, before)
	table.sort(items, before or less)
end

function tables.concat(items, ...)
	if type(items) == "table" and type(items[1]) == "userdata" then
		items = table.clone(items)
		for at, item in ipairs(items) do
			items[at] = plain(item)
		end
	end
	return table.concat(items, ...)
end

local function closed(name, functions)
	local function refuse(_, key)
		error(format("A script has no “%s.%s”.%s", name, tostring(plain(key)), if key == "random" then " Use “game.roll”." else ""), 0)
	end
	return table.freeze(setmetatable(functions, { __index = refuse }))
end

local library = only(_G, "assert error ipairs select tonumber type typeof unpack")
library.__in_order, library.pairs, library.next = in_order, in_order, next_in_order
library.string, library.table = table.freeze(string), closed("table", tables)
-- The others can differ from one machine to the next.
library.math = closed("math", only(math, "abs ceil clamp floor fmod huge max min round sign sqrt"))
library.print, api.print = api.print, nil

function library.tostring(value)
	return tostring(plain(value))
end

local globals = table.freeze({
	__index = function(_, name)
		error(format("“%s” is not defined.", name), 0)
	end,
	__newindex = function(names, name, value)
		if not table.find(hooks, name) then
			error(format("“%s” is not defined. For a new name, begin with “local”.", name), 0)
		end
		rawset(names, name, value)
	end,
})

local parts = table.freeze({
	__index = function(_, name)
		error(unknown(library.tostring(name)), 0)
	end,
})

return function(turn, phase)
	local names, game = table.clone(library), table.clone(api)
	game.turn, game.phase = turn, phase
	names.game = table.freeze(setmetatable(game, parts))
	return setmetatable(names, globals)
end
