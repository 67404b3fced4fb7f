local LAST_YEAR = 8

-- The map. A coast is a record of its own, and its province is the region that it is a coast of.

local function memo(work)
	local known = {}
	return function(region)
		known[region] = known[region] or work(region)
		return known[region]
	end
end

local wholes: { [Record]: Record }, coasts: { [Record]: { Record } } = {}, {}
for _, region in game.all("region") do
	local whole = region.coast_of
	if whole then
		wholes[region], coasts[whole] = whole, coasts[whole] or {}
		table.insert(coasts[whole], region)
	end
end

local function province(region: Record): Record
	return wholes[region] or region
end

local neighbours = memo(game.neighbours)

-- The seas that touch a region, or any of its coasts.
local seas_by = memo(function(region)
	local seas = {}
	for _, part in coasts[region] or { region } do
		for _, other in neighbours(part) do
			if other.sea then
				table.insert(seas, other)
			end
		end
	end
	return seas
end)

local function share_a_sea(a: Record, b: Record): boolean
	for _, sea in seas_by(a) do
		if table.find(seas_by(b), sea) then
			return true
		end
	end
	return false
end

local roads = memo(function(from)
	local found = {}
	for _, to in neighbours(from) do
		if not wholes[to] and not to.sea then
			table.insert(found, to)
		end
	end
	return found
end)

local lanes = memo(function(from)
	local found = {}
	for _, to in neighbours(from) do
		local is_joined = not coasts[to] and (from.sea or to.sea or share_a_sea(from, to))
		if is_joined and province(to) ~= province(from) then
			table.insert(found, to)
		end
	end
	return found
end)

local function is_fleet(unit: Record): boolean
	return unit.type == "Fleet"
end

local function steps(unit: Record): { Record }
	return if is_fleet(unit) then lanes(unit.region) else roads(province(unit.region))
end

-- Where a unit could step to in a region: the region itself, or those of its coasts that the unit can reach.
local function landings(unit: Record, region: Record): { Record }
	local found, whole = {}, province(region)
	local is_exact = region ~= whole and is_fleet(unit)
	for _, to in steps(unit) do
		if to == region or (not is_exact and province(to) == whole) then
			table.insert(found, to)
		end
	end
	return found
end

-- By province. A routed unit holds none.
local function board(): { [Record]: Record }
	local units = {}
	for _, unit in game.all("unit", { routed = false }) do
		units[province(unit.region)] = unit
	end
	return units
end

-- The seas that can be reached from a shore through those that `is_open`.
local function chain(shore: Record, is_open: (Record) -> any): { Record }
	local found, seen = { shore }, {}
	for _, here in found do
		for _, sea in seas_by(here) do
			if not seen[sea] and is_open(sea) then
				seen[sea] = true
				table.insert(found, sea)
			end
		end
	end
	table.remove(found, 1)
	return found
end

local function is_linked(from: Record, to: Record, is_open: (Record) -> any): boolean
	if from == to or from.sea or to.sea then
		return false
	end
	for _, sea in chain(from, is_open) do
		if table.find(seas_by(to), sea) then
			return true
		end
	end
	return false
end

local function place(unit: Record, region: Record)
	unit.region, unit.routed, unit.attacked_from = region, false, nil
	unit.name = `{unit.type} in {region}`
end

local function refuges(unit: Record, at: { [Record]: Record }): { Record }
	local found = {}
	for _, to in steps(unit) do
		local whole = province(to)
		if not at[whole] and not whole.standoff and whole ~= unit.attacked_from then
			table.insert(found, to)
		end
	end
	return found
end

local function free_homes(power: Record): { Record }
	local found, at = {}, board()
	for _, region in game.all("region", { home = power, owner = power, centre = true }) do
		if not at[region] then
			table.insert(found, region)
		end
	end
	return found
end

-- Orders. One that is refused here is never given, so its unit holds.

local function check_step(unit: Record, region: Record): string?
	local found = landings(unit, region)
	if #found == 0 then
		return `{unit} cannot reach {region}.`
	end
	return if #found > 1 then `Name a coast: {found[1]} or {found[2]}.` else nil
end

local function check_convoy(fleet: Record, army: Record, to: Record): string?
	if not fleet.region.sea or is_fleet(army) then
		return "A convoy is a fleet at sea that carries an army."
	end
	local at, from = board(), province(army.region)
	local function has_fleet(sea)
		return at[sea]
	end
	local is_on_route = table.find(chain(from, has_fleet), fleet.region) and table.find(chain(to, has_fleet), fleet.region)
	return if is_on_route and is_linked(from, to, has_fleet) then nil else `{fleet} is in no chain from {from} to {to}.`
end

local function check_build(order: Order): string?
	local power, whole = order.side, province(order.region)
	if #game.orders() >= power.centres - power.forces then
		return "You have no centre to keep another unit."
	elseif not table.find(free_homes(power), whole) then
		return `{whole} is not an empty home centre of yours.`
	end
	for _, earlier in game.orders() do
		if earlier.region and province(earlier.region) == whole then
			return `You are building in {whole} already.`
		end
	end
	if order.verb == "launch" and coasts[order.region] then
		return `Name a coast of {whole}.`
	end
	return if order.verb == "launch" and #seas_by(order.region) == 0 then `{whole} is not on the sea.` else nil
end

function check(order)
	local verb, unit = order.verb, order.unit
	if verb == "move" or verb == "ship" then
		if is_fleet(unit) then
			return if verb == "ship" then "Only an army is shipped." else check_step(unit, order.destination), "moving"
		end
		local why = check_step(unit, order.destination)
		local at = why and board()
		local by_sea = why and is_linked(province(unit.region), province(order.destination), function(sea)
			return at[sea]
		end)
		return if by_sea then nil else why, "moving"
	elseif verb == "support" or verb == "guard" then
		local helped = order.mover or order.holder
		local target = province(order.destination or helped.region)
		if helped == unit or (order.mover and target == province(helped.region)) then
			return "Help is for another unit, and support for one that moves.", "support"
		end
		return if #landings(unit, target) == 0 then `{unit} cannot reach {target}.` else nil, "support"
	elseif verb == "convoy" then
		return check_convoy(unit, order.army, province(order.destination)), "convoys"
	elseif verb == "retreat" then
		local why = if unit.routed then check_step(unit, order.destination) else `{unit} is not routed.`
		local is_open = why or table.find(refuges(unit, board()), landings(unit, order.destination)[1])
		return if is_open then why else `{order.destination} is closed to {unit}.`, "retreats"
	elseif verb == "disband" then
		local excess = order.side.forces - order.side.centres
		return if #game.orders() >= excess then "Your centres can keep the units that are left." else nil, "builds"
	end
	return check_build(order), "builds"
end

-- By province, the units that could step into it.
local function entrants(): { [Record]: { Record } }
	local found = {}
	for _, unit in game.all("unit") do
		for _, to in steps(unit) do
			to = province(to)
			found[to] = found[to] or {}
			table.insert(found[to], unit)
		end
	end
	return found
end

local function offer_moves(unit: Record, at: { [Record]: Record }, movers: { [Record]: { Record } }, offers: { Choice })
	local here, reach = province(unit.region), {}
	for _, to in steps(unit) do
		table.insert(offers, { verb = "move", unit = unit, destination = to })
		to = province(to)
		if not reach[to] and at[to] then
			table.insert(offers, { verb = "guard", unit = unit, holder = at[to] })
		end
		for _, mover in if reach[to] then {} else movers[to] do
			if mover ~= unit then
				table.insert(offers, { verb = "support", unit = unit, mover = mover, destination = to })
			end
		end
		reach[to] = true
	end
	if is_fleet(unit) and not here.sea then
		return
	end
	local shores = {}
	for _, sea in chain(here, function(sea)
		return at[sea]
	end) do
		for _, shore in neighbours(sea) do
			shores[province(shore)] = not shore.sea or nil
		end
	end
	if here.sea then
		for _, shore in neighbours(here) do
			shores[province(shore)] = not shore.sea or nil
		end
	end
	for to in shores do
		if not here.sea and to ~= here then
			table.insert(offers, { verb = if reach[to] then "ship" else "move", unit = unit, destination = to })
		end
		for from in if here.sea then shores else {} do
			if from ~= to and at[from] and not is_fleet(at[from]) then
				table.insert(offers, { verb = "convoy", unit = unit, army = at[from], destination = to })
			end
		end
	end
end

function choices(power)
	local offers, at, movers = {}, board(), game.phase == "moves" and entrants()
	for _, unit in game.all("unit", { owner = power }) do
		if game.phase == "moves" then
			offer_moves(unit, at, movers, offers)
		elseif game.phase == "retreats" and unit.routed then
			for _, to in refuges(unit, at) do
				table.insert(offers, { verb = "retreat", unit = unit, destination = to })
			end
		elseif game.phase == "builds" and power.forces > power.centres then
			table.insert(offers, { verb = "disband", unit = unit })
		end
	end
	for _, home in if game.phase == "builds" and power.centres > power.forces then free_homes(power) else {} do
		table.insert(offers, { verb = "raise", region = home })
		for _, coast in if #seas_by(home) > 0 then coasts[home] or { home } else {} do
			table.insert(offers, { verb = "launch", region = coast })
		end
	end
	return offers
end

-- Moves. Each unit has a plan. Whether a move `succeeds`, a convoy `arrives` or help `counts` is nil until the least
-- and the most that the strengths can still be have settled it.

local function make_plans()
	local plans, at, into = {}, {}, {}
	for _, unit in game.all("unit") do
		local plan = { unit = unit, power = unit.owner, from = province(unit.region), helpers = {}, fleets = {} }
		table.insert(plans, plan)
		at[plan.from] = plan
	end
	local function plan_of(unit)
		return at[province(unit.region)]
	end
	for _, order in game.orders() do
		if order.unit then
			local plan = plan_of(order.unit)
			plan.order = order
			if order.verb == "move" or order.verb == "ship" then
				plan.to = province(order.destination)
				plan.landing = landings(order.unit, order.destination)[1]
				into[plan.to] = into[plan.to] or {}
				table.insert(into[plan.to], plan)
			end
		end
	end
	for _, plan in plans do
		local order = plan.order
		local other = order and (order.mover or order.holder or order.army)
		local helped = other and plan_of(other)
		if helped and helped.to == (order.destination and province(order.destination)) then
			plan.helped = helped
			if order.verb == "convoy" then
				helped.fleets[plan.from] = plan
				helped.is_meant = helped.is_meant or plan.power == helped.power
			else
				plan.target = helped.to or helped.from
				table.insert(helped.helpers, plan)
			end
		end
	end
	for _, plan in plans do
		if plan.to then
			local is_meant = plan.is_meant or plan.order.verb == "ship"
			plan.by_sea = not plan.landing or (is_meant and is_linked(plan.from, plan.to, function(sea)
				return plan.fleets[sea]
			end))
			plan.arrives = if plan.by_sea then nil else true
		end
	end
	return plans, at, into
end

local function adjudicate(plans, at, into)
	local NONE = {}

	-- What an unsettled question comes to, at the most or at the least.
	local function either(answer: boolean?, at_most: boolean): boolean
		return if answer == nil then at_most else answer
	end

	local function strength(plan, at_most: boolean, barred: Record?): number
		local total = 1
		for _, helper in plan.helpers do
			total += if helper.power ~= barred and either(helper.counts, at_most) then 1 else 0
		end
		return total
	end

	local function head_on(move)
		local other = at[move.to]
		return if other and other.to == move.from and not move.by_sea and not other.by_sea then other else nil
	end

	local function attack(move, at_most: boolean): number
		local other = at[move.to]
		if not either(move.arrives, at_most) then
			return 0
		elseif not other or (other.to and not head_on(move) and either(other.succeeds, at_most)) then
			return strength(move, at_most)
		end
		return if other.power == move.power then 0 else strength(move, at_most, other.power)
	end

	local function hindrance(move, at_most: boolean): number
		local other = head_on(move)
		local is_void = not either(move.arrives, at_most) or (other and either(other.succeeds, not at_most))
		return if is_void then 0 else strength(move, at_most)
	end

	local function resistance(move, at_most: boolean): number
		local other, greatest = at[move.to], 0
		if other and (not other.to or head_on(move)) then
			greatest = strength(other, at_most)
		elseif other and not either(other.succeeds, not at_most) then
			greatest = 1
		end
		for _, rival in into[move.to] do
			greatest = math.max(greatest, if rival == move then 0 else hindrance(rival, at_most))
		end
		return greatest
	end

	local function is_entered(region: Record, at_most: boolean): boolean
		for _, move in into[region] or NONE do
			if either(move.succeeds, at_most) then
				return true
			end
		end
		return false
	end

	local function can_cut(move, helper): boolean
		return move.power ~= helper.power and move.from ~= helper.target
	end

	local questions = {
		succeeds = function(move, at_most)
			return attack(move, at_most) > resistance(move, not at_most)
		end,
		arrives = function(move, at_most)
			return is_linked(move.from, move.to, function(sea)
				return move.fleets[sea] and not is_entered(sea, not at_most)
			end)
		end,
		counts = function(helper, at_most)
			for _, move in into[helper.from] or NONE do
				if can_cut(move, helper) and either(move.arrives, not at_most) then
					return false
				end
			end
			return not is_entered(helper.from, not at_most)
		end,
	}

	local function settle(plan, question: string): boolean
		if plan[question] ~= nil then
			return false
		end
		local answer = questions[question](plan, true)
		if not answer or questions[question](plan, false) then
			plan[question] = answer
		end
		return plan[question] ~= nil
	end

	-- The unsettled convoys on which this one's arrival depends, however far back.
	local function waits_on(convoy)
		local found, regions, seen = {}, {}, {}
		local function look_at(region)
			if not seen[region] then
				seen[region] = true
				table.insert(regions, region)
			end
		end
		local function look_at_fleets(move)
			for sea in move.fleets do
				if is_entered(sea, true) and not is_entered(sea, false) then
					look_at(sea)
				end
			end
		end
		look_at_fleets(convoy)
		for _, region in regions do
			for _, move in into[region] or NONE do
				if move.arrives == nil and not table.find(found, move) then
					table.insert(found, move)
					look_at_fleets(move)
				end
			end
			for _, helper in plans do
				if helper.target == region and helper.counts == nil then
					look_at(helper.from)
				end
			end
		end
		return found
	end

	-- Convoys that wait only on each other are a paradox, and stay. One that merely waits on them is settled afterwards.
	local function break_paradox(): boolean
		for _, convoy in plans do
			local others = if convoy.to and convoy.arrives == nil then waits_on(convoy) else NONE
			local is_paradox = #others > 0
			for _, other in others do
				is_paradox = is_paradox and table.find(waits_on(other), convoy) ~= nil
			end
			if is_paradox then
				for _, other in others do
					other.arrives = false
				end
				return true
			end
		end
		return false
	end

	-- With nothing else in doubt, a move that is still open follows another that is, and that leads to a ring.
	local function turn_ring(): boolean
		for _, move in plans do
			if move.to and move.succeeds == nil then
				for _ in plans do
					move = at[move.to]
				end
				move.succeeds = true
				return true
			end
		end
		return false
	end

	repeat
		local has_settled = false
		for _, plan in plans do
			if plan.to then
				has_settled = settle(plan, "arrives") or has_settled
				has_settled = settle(plan, "succeeds") or has_settled
			elseif plan.target then
				has_settled = settle(plan, "counts") or has_settled
			end
		end
	until not (has_settled or break_paradox() or turn_ring())

	for _, move in plans do
		local other = move.to and at[move.to]
		if move.succeeds and other and not other.succeeds then
			other.routed_by = move
		end
		move.stands_off = move.to and not is_entered(move.to, true) and hindrance(move, true) > 0
	end
end

local function outcome(plan, into): string
	if plan.to and plan.arrives and not plan.succeeds then
		return if #into[plan.to] > 1 then `fails, as another also moves to {plan.to}` else `fails, as {plan.to} is held`
	elseif plan.to then
		return if plan.succeeds then "succeeds" else "has no convoy"
	elseif not plan.helped then
		return "matches no order"
	end
	return if plan.counts == false then "is cut" elseif plan.routed_by then "is broken" else "is given"
end

local function moves()
	local plans, at, into = make_plans()
	adjudicate(plans, at, into)
	for _, plan in plans do
		if plan.order then
			game.answer(plan.order, `{outcome(plan, into)}.`)
			game.announce(`{plan.power}: {plan.order.text}. It {outcome(plan, into)}.`)
		end
	end
	for _, plan in plans do
		local unit = plan.unit
		if plan.succeeds then
			place(unit, plan.landing or plan.to)
		elseif plan.routed_by then
			game.announce(`{plan.routed_by.power} routs {plan.power}’s {unit.type:lower()} in {unit.region}.`)
			unit.routed, unit.name = true, `Routed {unit.type:lower()} in {unit.region}`
			unit.attacked_from = if plan.routed_by.by_sea then nil else plan.routed_by.from
		end
	end
	local routed = game.all("unit", { routed = true })
	for _, plan in if #routed > 0 then plans else {} do
		if plan.stands_off and (not at[plan.to] or at[plan.to].succeeds) then
			plan.to.standoff = true
		end
	end
	return routed
end

local function disband(unit: Record)
	game.announce(`{unit.owner} disbands its {unit.type:lower()} in {unit.region}.`)
	game.remove(unit)
end

local function retreats()
	local comers = {}
	for _, order in game.orders("retreat") do
		local to = province(order.destination)
		comers[to] = (comers[to] or 0) + 1
	end
	for _, order in game.orders("retreat") do
		local is_alone = comers[province(order.destination)] == 1
		game.answer(order, if is_alone then "done." else "another retreats there too.")
		if is_alone then
			game.announce(`{order.side} retreats from {order.unit.region} to {order.destination}.`)
			place(order.unit, landings(order.unit, order.destination)[1])
		end
	end
	for _, unit in game.all("unit", { routed = true }) do
		disband(unit)
	end
	for _, region in game.all("region", { standoff = true }) do
		region.standoff = false
	end
end

-- The borders from the nearest of these provinces to every other, over land or sea.
local function distances(from: { Record }): { [Record]: number }
	local far, queue = {}, table.clone(from)
	for _, region in from do
		far[region] = 0
	end
	local function spread(part: Record, borders: number)
		for _, other in ipairs(neighbours(part)) do
			other = wholes[other] or other
			if not far[other] then
				far[other] = borders
				table.insert(queue, other)
			end
		end
	end
	for _, here in queue do
		spread(here, far[here] + 1)
		for _, coast in coasts[here] or {} do
			spread(coast, far[here] + 1)
		end
	end
	return far
end

local function builds()
	for _, order in game.orders() do
		if order.verb == "disband" then
			disband(order.unit)
		elseif order.region then
			local type = if order.verb == "launch" then "Fleet" else "Army"
			local region = if type == "Fleet" then order.region else province(order.region)
			game.add("unit", `{type} in {region}`, { owner = order.side, region = region, type = type })
			game.announce(`{order.side} builds {if type == "Fleet" then "a fleet" else "an army"} in {region}.`)
		else
			continue
		end
		game.answer(order, "done.")
	end
	for _, power in game.all("power") do
		local excess = power.forces - power.centres
		if excess > 0 then
			local units, far = game.all("unit", { owner = power }), distances(game.all("region", { home = power }))
			table.sort(units, function(a, b)
				local a_far, b_far = far[province(a.region)] or math.huge, far[province(b.region)] or math.huge
				if a_far ~= b_far then
					return a_far > b_far
				end
				return if a.type ~= b.type then is_fleet(a) else a.region.name < b.region.name
			end)
			for at = 1, excess do
				disband(units[at])
			end
		end
	end
end

local function end_season()
	if game.turn % 2 == 1 then
		return game.go_to("moves")
	end
	for region, unit in board() do
		if region.centre then
			region.owner = unit.owner
		end
	end
	local due = {}
	for _, power in game.all("power") do
		if power.forces > power.centres or (power.forces < power.centres and #free_homes(power) > 0) then
			table.insert(due, power)
		end
	end
	game.go_to(if #due > 0 then "builds" else "moves", if #due > 0 then due else nil)
end

function resolve()
	if game.phase == "builds" then
		return builds()
	elseif game.phase == "retreats" then
		retreats()
		return end_season()
	end
	local routed = moves()
	if #routed == 0 then
		return end_season()
	end
	local able, at = {}, board()
	for _, unit in routed do
		if #refuges(unit, at) > 0 then
			table.insert(able, unit.owner)
		end
	end
	game.go_to("retreats", able)
end

function winners()
	if game.turn % 2 == 1 or #game.all("unit", { routed = true }) > 0 then
		return nil
	end
	local leaders, best = {}, 0
	for _, power in game.players() do
		if power.centres > best then
			leaders, best = { power }, power.centres
		elseif power.centres == best then
			table.insert(leaders, power)
		end
	end
	local has_won = 2 * best > #game.all("region", { centre = true })
	return if has_won or game.turn >= 2 * LAST_YEAR then leaders else nil
end

-- Centres held, centres stood in, and how near each unit is to another.
function score(power)
	local wanted, at, total = {}, board(), 0
	for _, centre in game.all("region", { centre = true }) do
		local owner, guest = centre.owner, at[centre] and at[centre].owner
		if owner == power then
			total += if guest and guest ~= power then 4 else 10
		elseif guest == power then
			total += 7
		else
			table.insert(wanted, centre)
		end
	end
	local far = distances(wanted)
	for _, unit in game.all("unit", { owner = power }) do
		local worth = if unit.routed then 3 elseif is_fleet(unit) then 5.7 else 6
		total += worth - math.min(far[province(unit.region)] or 5, 5) * 0.8
	end
	return total
end
