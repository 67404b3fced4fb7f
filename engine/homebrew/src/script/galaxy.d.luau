-- The types of a Galaxy script. Give this file to your editor's Luau language server as a definition file.

-- Every other key is a field of its kind. A field that is empty or hidden is nil.
export type Record = { name: string, [string]: any }

-- Every other key is one of its blanks. Free text has the verb "note".
export type Order = { side: Record, verb: string, text: string, [string]: any }

export type Choice = { verb: string, [string]: any }

export type Records = Record | { Record }

declare game: {
	turn: number,
	phase: string,

	players: () -> { Record },
	all: (kind: string, where: { [string]: any }?) -> { Record },
	find: (kind: string, name: string) -> Record?,
	exists: (record: Record) -> boolean,
	neighbours: (region: Record) -> { Record },
	path: (from: Record, to: Record, can_pass: ((region: Record) -> boolean)?) -> { Record }?,
	orders: (verb: string?) -> { Order },

	-- These are only for setup and resolve.
	add: (kind: string, name: string, fields: { [string]: any }?) -> Record,
	remove: (record: Record) -> (),
	answer: (order: Order, result: string?) -> (),
	carry_out: (order: Order) -> boolean,
	roll: (dice: string, label: string) -> number,
	consult: (roll_table: string, label: string) -> (string, number),
	shuffle: <T>(items: { T }, label: string) -> { T },
	draw: (deck: string, side: Record?, label: string) -> Record?,
	tell: (sides: Records, text: string) -> (),
	announce: (text: string) -> (),
	reveal: (records: Records, to: Records | "everyone", field: string?) -> (),
	refer: (text: string) -> (),
	go_to: (phase: string, sides: Records?) -> (),
}

-- A script defines any of these.
declare function setup(): ()
declare function check(order: Order): (string?, string?)
declare function choices(side: Record): { Choice }?
declare function resolve(): ()
declare function winners(): { Record }?
declare function score(side: Record): number
declare function team(side: Record): string
