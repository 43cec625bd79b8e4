(* gammacert-verify-formal: reads the files, calls the extracted checker, and reports its verdict. *)

let usage = {|Usage: gammacert-verify-formal CERT [options]
Checks a certificate with a checker whose correctness is proved in Coq.

  --network FILE    the certificate must be about this network, from gammacert import
  --condition NAME  it must prove or refute this condition
  --require TAG     it must prove this conclusion; may be repeated
  --rate R          it must prove at least this decay rate
  --max-seconds N   raise the limit on processor time (60)
  --max-memory MB   raise the limit on memory (2000)
  --help

Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected.
|}

let print_and_exit channel text code =
  try output_string channel text; flush channel; Unix._exit code with Sys_error _ -> Unix._exit 2

let report verdict message =
  let name, code = match verdict with
    | Checker.Proved -> "proved", 0
    | Checker.Refuted -> "refuted", 1
    | Checker.Error -> "error", 2
    | Checker.Undecided -> "undecided", 3
    | Checker.Rejected -> "rejected", 4 in
  (* A message may quote a word of the file, which must not forge a line. *)
  let shown = String.sub message 0 (min 300 (String.length message)) in
  let shown = String.map (fun c -> if c < ' ' || c > '~' then '?' else c) shown in
  print_and_exit (if code = 2 then stderr else stdout) (name ^ ": " ^ shown ^ "\n") code

(* The checker turns one piece at a time into a list, so pieces are short. *)
let read_pieces path =
  let channel = if path = "-" then stdin else open_in_bin path and buffer = Bytes.create 250 in
  let rec read pieces = match input channel buffer 0 (Bytes.length buffer) with
    | 0 -> List.rev pieces
    | length -> read (Bytes.sub_string buffer 0 length :: pieces) in
  read []

(* All but the program's own go to the checker, which says if it lacks one of gammacert-verify's. *)
let own = [""; "--network"; "--max-seconds"; "--max-memory"]
let options = List.tl own @ ["--condition"; "--require"; "--rate"; "--tolerance"; "--input";
                             "--delays"; "--delay-slope"; "--max-work"]
let flags = ["--exact"; "--keep-zeros"]

(* The pairs (option, value). A file's option is "". *)
let rec parse = function
  | [] -> []
  | name :: value :: rest when List.mem name options -> (name, value) :: parse rest
  | name :: rest when List.mem name flags -> (name, "") :: parse rest
  | word :: rest when word = "-" || not (String.starts_with ~prefix:"-" word) ->
      ("", word) :: parse rest
  | word :: rest -> match String.split_on_char '=' word with
    | name :: (_ :: _ as value) when List.mem name options ->
        (name, String.concat "=" value) :: parse rest
    | _ -> failwith ("'" ^ word ^ "' is no option here, or lacks its value; see --help")

let all name given = List.filter_map (fun (n, value) -> if n = name then Some value else None) given

let single name given = match all name given with
  | [] -> None
  | [value] -> Some value
  | _ -> failwith (name ^ " is given twice")

let limit name default given = match Option.map float_of_string_opt (single name given) with
  | None -> default
  | Some (Some x) when x > 0. -> x
  | _ -> failwith (name ^ " takes a positive number")

(* The checker estimates its main costs beforehand. A timer stops whatever else runs away. *)
let watch ~seconds ~megabytes =
  let look _ =
    if Sys.time () > seconds then report Checker.Undecided "out of time; see --max-seconds";
    if float ((Gc.quick_stat ()).heap_words * (Sys.word_size / 8)) > 1e6 *. megabytes then
      report Checker.Undecided "out of memory; see --max-memory" in
  Sys.set_signal Sys.sigprof (Signal_handle look);
  ignore (Unix.setitimer ITIMER_PROF { it_interval = 0.02; it_value = 0.02 })

let run arguments =
  let given = parse arguments in
  let path = match all "" given with [path] -> path | _ -> failwith "name one certificate; see --help" in
  watch ~seconds:(limit "--max-seconds" 60. given) ~megabytes:(limit "--max-memory" 2000. given);
  let question = List.filter (fun (name, _) -> not (List.mem name own)) given in
  let network = Option.map read_pieces (single "--network" given) in
  Checker.verify question network (read_pieces path)

let () =
  Gc.set { (Gc.get ()) with minor_heap_size = 1 lsl 20; space_overhead = 200 };
  match List.tl (Array.to_list Sys.argv) with
  | ["--help"] -> print_and_exit stdout usage 0
  | arguments -> match run arguments with
    | verdict, message -> report verdict message
    | exception (Failure why | Sys_error why) -> report Checker.Error why
    | exception (Out_of_memory | Stack_overflow) -> report Checker.Undecided "out of memory"
