(** The checker, from the files' bytes to the verdict, and its theorem. *)
From Gammacert Require Export Question Witness.

Definition is_plain (t : text) :=
  forallb (fun line => is_empty line || among (first_word line) keywords) t.

Definition read pieces :=
  do file <- lex pieces;
  do proof <- parse (text_in file);
  check is_plain (text_in file) else Lacks "one of these lines";
  do _ <- check_network (network_in (text_in file));
  Ok (file, proof).

(** One long number outside the weights may enter a product with every one of them. *)
Definition affordable (t : text) :=
  let words x := ((Z.log2 (Z.abs (Qnum x)) + Z.log2 (QDen x)) / 64)%Z in
  let longer most x := Z.max most (words x) in
  let longest := fold_left (fun most line => if among (first_word line) ["row"; "vector"] then most
                                             else fold_left longer (flat_map value line) most) t 0%Z in
  let entries := fold_left (fun count row => count + 1 + count_of row)%Z (lines_of "row" t) 0%Z in
  (entries * longest * longest <=? expansion_limit)%Z.

Definition unused := Invalid "the proof has a part that this claim does not use".

Definition decide_circle network certificate proof :=
  do _ <- check_circle_claim network certificate;
  check affordable certificate else Limit "the numbers are too long";
  check is_empty (blocks_in proof) && is_empty (vectors_in proof) && negb (transposed proof)
        && negb (has "floor" certificate) else unused;
  let n := inject_Z (count_of (lines_of "row" network)) in
  check some (Qeq_bool n) (flat_map value (storage_shape proof))
    else Invalid "the storage needs one row and one column for each neuron";
  do _ <- check_circle network (map (entries 0) (storage_rows proof))
    (flat_map value (sector_line proof));
  Ok Proved.

Definition decide_diagonal network certificate proof (gate : bool) :=
  do _ <- check_claim network certificate;
  check is_empty (storage_shape proof) && is_empty (sector_line proof) else unused;
  check affordable certificate else Limit "the numbers are too long";
  if claims_to_hold certificate then
    check negb gate || negb (among (name_of "claim" certificate) ["C4"; "C5"])
          || (name_of "activation" network =? "declared")
      else Invalid "it does not conclude globally-asymptotically-stable";
    check is_empty (vectors_in proof) && negb (transposed proof) else unused;
    do blocks <- convert_all block_of [] (blocks_in proof);
    do _ <- check_holds network certificate blocks;
    Ok Proved
  else
    check is_empty (blocks_in proof) && negb (has "floor" certificate) else unused;
    do vectors <- convert_all vector_of [] (vectors_in proof);
    do _ <- check_refutation (order_of network certificate) (tested_rows network certificate)
                             (transposed proof) vectors;
    Ok Refuted.

Definition decide network certificate proof gate :=
  if is_circle certificate then decide_circle network certificate proof
  else decide_diagonal network certificate proof gate.

Definition headline t := let n := neurons (network_in t) in
  name_of "claim" t +++ (if has "rate" t then " at the claimed rate" else "")
  +++ (if claims_to_hold t then " holds" else " fails") +++ " for this " +++ name_of "model" t
  +++ " network of " +++ decimal n +++ (if same n 1 then " neuron" else " neurons").

Definition read_network_file pieces :=
  match read pieces with
  | Stop (Malformed why) => Stop (Malformed ("in the file of --network, " +++ why))
  | result => result
  end.

(** With --network, the proof is checked on the auditor's own file. *)
Definition audit options network_file certificate_file :=
  do _ <- check_options options;
  let q := question_of options in
  do rate <- check_question q;
  do theirs <- match network_file with
               | Some pieces => do (file, _) <- read_network_file pieces; Ok (Some file)
               | None => Ok None
               end;
  do (ours, proof) <- read certificate_file;
  do proof <- match proof with Some proof => Ok proof
                             | None => Stop (Malformed "this is a network file, with no proof") end;
  let certificate := text_in ours in let with_network := if theirs then true else false in
  let check_own_claim := if is_circle certificate then check_circle_claim else check_claim in
  do _ <- check_own_claim (network_in certificate) certificate;
  do _ <- match theirs with Some file => check_same_network ours file | None => done end;
  check negb (asks_flow_to_contract q certificate) else Lacks "contraction in continuous time";
  check settles q rate with_network certificate else Invalid "it does not settle the question";
  let network := network_in match theirs with Some file => text_in file | None => certificate end in
  do verdict <- decide network certificate proof (with_network && is_gate q);
  Ok (verdict, headline certificate).

Definition verify options network_file certificate_file :=
  match audit options network_file certificate_file with
  | Ok result => result
  | Stop (Malformed why) => (Error, why)
  | Stop (Lacks what) => (Undecided, "this checker lacks " +++ what +++ "; use gammacert-verify")
  | Stop (Limit why) => (Undecided, "past this checker's limits: " +++ why)
  | Stop (Invalid why) => (Rejected, "the certificate is of no use: " +++ why)
  end.

(** * The theorem *)

Lemma plain_network t : plain t -> plain (network_in t).
Proof.
  intros H line Hline. apply H. clear H. induction t as [| first t IH]; [easy |].
  cbn [network_in] in Hline.
  destruct (_ =? "claim"); [easy |]. destruct Hline; cbn [In]; auto.
Qed.

Lemma read_sound pieces file proof : read pieces = Ok (file, proof) ->
  let t := text_of (String.concat "" pieces) in
  text_in file = t /\ plain t /\ sensible (network_in t) /\ (0 < neurons (network_in t))%nat.
Proof.
  unfold read. intros H. obtained H as lexed Hlex. obtained H as ? Hparse. passed H as Hplain.
  obtained H as ? Hnetwork. injection H as <- _. cbv zeta. rewrite <- (lex_spec _ _ Hlex).
  split; [reflexivity |]. split; [| exact (check_network_sound _ _ Hnetwork)].
  intros line Hline. apply (proj1 (forallb_forall _ _) Hplain), orb_prop in Hline
    as [| ?%among_spec]; [| auto].
  destruct line; [auto | discriminate].
Qed.

Definition justified verdict net cert gate :=
  match verdict with
  | Proved => understood net cert /\ conclusion_holds net cert gate
  | Refuted => understood net cert /\ ~ has_gamma (order net cert) (tested net cert)
  | _ => True
  end.

Lemma claim_understood net cert u : plain net -> plain cert -> sensible net -> (0 < neurons net)%nat ->
  check_claim net cert = Ok u -> understood net cert.
Proof.
  intros Hnet Hcert S Hn (Hcases%(applies_cases _ _ S) & Hrate)%check_claim_sound.
  unfold understood. cbv zeta. fold (name_of "claim" cert). do 3 (split; [assumption |]).
  split; [intros i Hi; repeat split; now apply S |]. split; [apply S |]. split.
  - destruct Hcases as [(-> & _) | (_ & [(-> & _) | [-> | ([<- | [<- | []]]%among_spec & _)]])];
      cbn; tauto.
  - intros Hdiscrete. destruct Hrate as [| (_ & HP1 & _)]; [assumption |].
    destruct Hcases as [(E & _) | ([E | E] & _)]; [now rewrite E in HP1 | congruence ..].
Qed.

Lemma decide_diagonal_sound net cert proof gate (is_gated : Prop) verdict : plain net -> plain cert ->
  sensible net -> (0 < neurons net)%nat -> (is_gated -> gate = true) ->
  decide_diagonal net cert proof gate = Ok verdict -> justified verdict net cert is_gated.
Proof.
  unfold decide_diagonal. intros Hnet Hcert S Hn Hgated H.
  obtained H as ? Hclaim. passed H as Hunused. passed H as Hcost.
  pose proof (claim_understood _ _ _ Hnet Hcert S Hn Hclaim).
  destruct (claims_to_hold cert).
  - passed H as Hgate. passed H as Hparts. obtained H as blocks Hblocks. obtained H as [] Hholds.
    injection H as <-. split; [assumption |]. split; [now apply admissible_exists |]. intros g Hg.
    destruct (check_holds_sound net cert S Hn blocks g _ Hg Hclaim Hholds) as (Hunique & Hstable).
    split; [assumption |]. intros [Hstrong | (->%Hgated & Hnamed%String.eqb_neq)]; apply Hstable;
      [assumption |].
    intros Hweak%among_spec. unfold name_of in *. now rewrite Hweak, Hnamed in Hgate.
  - passed H as Hparts. obtained H as vectors Hvectors. obtained H as [] Hfails. injection H as <-.
    split; [assumption |]. exact (check_refutation_sound _ _ _ _ _ (tested_rows_spec net cert) Hfails).
Qed.

Lemma decide_sound net cert proof gate (is_gated : Prop) verdict : plain net -> plain cert ->
  sensible net -> (0 < neurons net)%nat -> (is_gated -> gate = true) ->
  decide net cert proof gate = Ok verdict -> justified verdict net cert is_gated.
Proof.
  unfold decide, is_circle. destruct (String.eqb_spec (name_of "claim" cert) "circle") as [E |];
    [| apply decide_diagonal_sound].
  unfold decide_circle. intros Hnet Hcert S Hn _ H. obtained H as ? Hclaim. passed H as Hcost.
  passed H as Hunused. passed H as Hshape. obtained H as ? Hcircle. injection H as <-.
  apply check_circle_claim_sound in Hclaim as (Hnamed & Hbare). split.
  - unfold understood. cbv zeta. fold (name_of "claim" cert). rewrite E. do 3 (split; [assumption |]).
    split; [intros i Hi; repeat split; now apply S |]. split; [apply S |]. split; [cbn |]; tauto.
  - split; [now apply admissible_exists |]. intros g Hg.
    now destruct (circle_settles net S g Hg Hnamed cert Hbare (check_circle_sound _ _ _ _ Hcircle)).
Qed.

Theorem verify_correct : correct verify.
Proof.
  intros options network_file certificate_file. cbv zeta. unfold verify.
  destruct (audit options network_file certificate_file) as [(verdict, line) | []] eqn:H;
    [| now destruct network_file ..].
  unfold audit in H. obtained H as ? Hoptions. obtained H as rate Hquestion.
  obtained H as theirs Htheirs.
  obtained H as (ours, listed) Hours. obtained H as proof Hproof. obtained H as ? Hclaim.
  obtained H as ? Hsame. passed H as Hflow. passed H as Hsettles.
  obtained H as decided Hdecide. injection H as -> _.
  apply read_sound in Hours as (Eours & ? & ? & ?). rewrite Eours in Hdecide.
  destruct network_file as [pieces |].
  - obtained Htheirs as (file, ?) Hread. injection Htheirs as <-.
    assert (read pieces = Ok (file, o)) as (Etheirs & ? & ? & ?)%read_sound.
    { unfold read_network_file in Hread. now destruct (read pieces) as [| []]. }
    rewrite Etheirs in Hdecide. refine (decide_sound _ _ _ _ _ _ _ _ _ _ _ Hdecide);
      auto using plain_network. now intros (_ & ->).
  - injection Htheirs as <-.
    refine (decide_sound _ _ _ _ _ _ _ _ _ _ _ Hdecide); now auto using plain_network.
Qed.
