(** The auditor's options, as in docs/trust.md. They only ever refuse a certificate. *)
From Gammacert Require Export Grammar Claim Storage.

Record question := { asked_condition : option string; required : list string;
                     least_rate : option string }.

Definition values_of name (options : list (string * string)) :=
  map snd (filter (fun option => fst option =? name) options).
Definition question_of options :=
  {| asked_condition := hd_error (values_of "--condition" options);
     required := values_of "--require" options; least_rate := hd_error (values_of "--rate" options) |}.

Definition check_options options := for_each options (fun '(name, _) =>
  check among name ["--condition"; "--require"; "--rate"] else Lacks ("the option " +++ name);
  check (name =? "--require") || below (length (values_of name options)) 2
    else Malformed (name +++ " is given twice");
  done).

(** The question of a gate, which names neither a condition nor a conclusion. *)
Definition is_gate q := match asked_condition q, required q with None, [] => true | _, _ => false end.

(** * The same network *)

Fixpoint agree {A} (equal : A -> A -> bool) xs ys :=
  match xs, ys with x :: xs, y :: ys => equal x y && agree equal xs ys | _, _ => true end.

Definition check_same_network (ours theirs : file) :=
  let s := network_in (text_in ours) in let t := network_in (text_in theirs) in let n := neurons s in
  let differs what := Invalid ("it is about another network, with different " +++ what) in
  check same n (neurons t) else differs "neurons";
  check name_of "model" s =? name_of "model" t else differs "equations";
  check (name_of "activation" s =? name_of "activation" t)
        && agree Qeq_bool (numbers "activation" s) (numbers "activation" t) else differs "activations";
  do _ <- for_each ["gain"; "leak"; "tau"; "alpha"; "beta"] (fun key =>
    let x := by_neuron key s in let y := by_neuron key t in
    check implb (among key ["alpha"; "beta"]) (Bool.eqb (has key s) (has key t))
          && all_below n (fun i => Qeq_bool (x i) (y i)) else differs key;
    done);
  let V := weights s in let W := weights t in
  check all_below n (fun i => forallb (fun e => is_zero (snd e)) (add_rows (V i) (negated W i)))
    else differs "weights";
  check agree String.eqb (labels ours) (labels theirs) else differs "labels";
  done.

(** * Conditions, conclusions and rates *)

Definition implies a b := (a =? b) || is_P1 a && (is_P1 b || (b =? "C4")).
Definition default_condition network := hd "" (filter (fun name => applies name network) conditions).

Definition conclusions condition (discrete : bool) :=
  ["at-most-one-equilibrium"; "finitely-many-equilibria"]
  ++ (if among condition ["C4"; "C5"] then []
      else ["unique-equilibrium"; "globally-convergent"; "globally-asymptotically-stable";
            "globally-exponentially-stable"])
  ++ (if discrete then ["contraction"; "echo-state"] else []).

Definition check_question q :=
  do _ <- for_each (required q) (fun tag =>
    check among tag ("attracts-positive-states" :: conclusions "contraction" true)
      else Malformed ("there is no conclusion '" +++ tag +++ "'"); done);
  do _ <- match asked_condition q with
          | Some name => check negb (among name other_conditions)
                           else Lacks ("the condition " +++ name);
                         check among name conditions else Malformed ("there is no condition " +++ name);
                         done
          | None => done
          end;
  match least_rate q with
  | None => Ok None
  | Some word =>
      let wrong := Malformed "the rate must be a positive number" in
      let word := list_byte_of_string word in
      match afford_words 1 [word] 0 with
      | Ok _ => match number word with
                | Some rate => check is_positive rate else wrong; Ok (Some rate)
                | None => Stop wrong
                end
      | Stop _ => Stop wrong
      end
  end.

Definition covers (fast slow : option Q) :=
  match fast, slow with _, None => true | Some x, Some y => Qle_bool y x | None, Some _ => false end.

(** In continuous time, Statement.v compares a solution only with the equilibrium. *)
Definition asks_flow_to_contract q certificate := among "contraction" (required q)
  && is_circle certificate && negb (name_of "model" certificate =? "discrete").

(** A proof must show at least what is asked, and a refutation be of at most what is asked. *)
Definition settles q (rate : option Q) (with_network : bool) certificate :=
  let condition := name_of "claim" certificate in
  let discrete := name_of "model" certificate =? "discrete" in
  let claimed_rate := hd_error (numbers "rate" certificate) in
  let asked :=
    match asked_condition q with Some name => name | None => default_condition certificate end in
  let asks_stability := is_gate q && (with_network || negb (covers None rate))
                        && negb (among asked ["C4"; "C5"]) in
  let wanted := if asks_stability then ["globally-asymptotically-stable"] else required q in
  if is_gate q && negb asks_stability && covers None rate then true
  else (if asked =? "circle" then circle_applies certificate else applies asked certificate) &&
    if claims_to_hold certificate
    then match asked_condition q with Some name => implies condition name | None => true end
         && forallb (fun tag => among tag (conclusions condition discrete)) wanted
         && covers claimed_rate rate
    else is_empty (required q) && implies asked condition && covers rate claimed_rate.
