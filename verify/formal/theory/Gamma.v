(** Facts about Γ: blocks, diagonal dominance, transposes, and witnesses against every Γ. *)
From Gammacert Require Export Sums.

(** sym(ΓB) ⪰ mI. Proofs establish this, which is more than [has_gamma] asks. *)
Definition margin n gamma B m := forall x, m * norm2 n x <= form n gamma B x.
Definition diagonally_stable n B :=
  exists gamma m, (each i < n, 0 < gamma i) /\ 0 < m /\ margin n gamma B m.

Definition quadratic n (M : matrix) x := sum n (fun i => x i * times n M x i).
Definition symmetric n (M : matrix) := each i < n, each j < n, M i j = M j i.
Definition definite n M := exists m, 0 < m /\ forall x, m * norm2 n x <= quadratic n M x.

Lemma quadratic_double n M x :
  quadratic n M x = sum n (fun i => sum n (fun j => M i j * x i * x j)).
Proof. unfold quadratic, times. termwise i Hi. termwise j Hj. ring. Qed.

Lemma form_double n gamma B x :
  form n gamma B x = sum n (fun i => sum n (fun j => gamma i * B i j * x i * x j)).
Proof. unfold form, times. termwise i Hi. termwise j Hj. ring. Qed.

(** Double sums compare as their symmetric parts do. *)
Lemma double_sum_le n (f g : matrix) : (each i < n, each j < n, f i j + f j i <= g i j + g j i) ->
  sum n (fun i => sum n (f i)) <= sum n (fun i => sum n (g i)).
Proof.
  intros H. pose proof (sum_swap n n f) as Ef. pose proof (sum_swap n n g) as Eg.
  change (fun j => f ?i j) with (f i) in Ef. change (fun j => g ?i j) with (g i) in Eg.
  enough (sum n (fun i => sum n (f i)) + sum n (fun j => sum n (fun i => f i j))
          <= sum n (fun i => sum n (g i)) + sum n (fun j => sum n (fun i => g i j))) by lra.
  termwise i Hi. termwise j Hj. auto.
Qed.

Lemma form_diagonal_shift n gamma d B x :
  form n gamma (fun i j => diag d i j - B i j) x
  = squared n (fun i => gamma i * d i) x - form n gamma B x.
Proof. termwise i Hi. rewrite times_difference, times_diag by assumption. ring. Qed.

(** * Dominance *)

Definition comparison (M : matrix) i j := if (i =? j)%nat then M i j else - Rabs (M i j).

(** Uses 2 |x_i x_j| ≤ x_i² u_j / u_i + x_j² u_i / u_j. *)
Theorem dominant_definite n M u : symmetric n M -> (each i < n, 0 < u i) ->
  (each i < n, 0 < times n (comparison M) u i) -> definite n M.
Proof.
  intros HM Hu Hrows.
  destruct (small_enough n u (times n (comparison M) u) Hrows) as (m & (Hm & _) & Hsmall).
  exists m. split; [assumption |]. intros x. rewrite quadratic_double.
  apply Rle_trans with (sum n (fun i => sum n (fun j => x i ^ 2 / u i * (comparison M i j * u j)))).
  - termwise i Hi. rewrite <- sum_scale. specialize (Hu i Hi).
    replace (m * x i ^ 2) with (x i ^ 2 / u i * (m * u i)) by (field; lra).
    apply Rmult_le_compat_l; [by_signs | now apply Hsmall].
  - apply double_sum_le. intros i Hi j Hj. unfold comparison.
    rewrite (HM j Hj i Hi), (Nat.eqb_sym j). pose proof (Hu i Hi). pose proof (Hu j Hj).
    destruct (Nat.eqb_spec i j) as [<- | _]; [right; field; lra |].
    replace (x i) with (x i / u i * u i) by (field; lra).
    replace (x j) with (x j / u j * u j) by (field; lra).
    generalize (x i / u i) (x j / u j). intros y z.
    replace ((y * u i) ^ 2 / u i) with (y ^ 2 * u i) by (field; lra).
    replace ((z * u j) ^ 2 / u j) with (z ^ 2 * u j) by (field; lra).
    pose proof (pow2_ge_0 (y - z)). pose proof (pow2_ge_0 (y + z)).
    assert (0 <= Rabs (M i j) * (y ^ 2 + z ^ 2) + 2 * M i j * y * z) as P by (split_Rabs; nra).
    apply (Rmult_le_pos (u i * u j)) in P; [lra | by_signs].
Qed.

(** * Blocks. Row i lies in the block [rank i]. *)

Definition restrict (inside : nat -> bool) (x : vector) i := if inside i then x i else 0.
Definition margin_on n inside gamma B m := forall x,
  m * norm2 n (restrict inside x) <= form n gamma B (restrict inside x).

Lemma margin_everywhere n inside gamma B m :
  (each i < n, inside i = true) -> margin_on n inside gamma B m -> margin n gamma B m.
Proof.
  intros Hall H x. assert (E : each i < n, restrict inside x i = x i).
  { intros i Hi. unfold restrict. now rewrite Hall. }
  eapply Rle_trans; [| eapply Rle_trans; [apply (H x) |]]; termwise i Hi.
  - rewrite E by assumption. lra.
  - rewrite (times_eq _ _ _ _ _ E), E by assumption. lra.
Qed.

Section Blocks.
Variables (n : nat) (B : matrix) (rank : nat -> nat) (gamma : vector).
Hypothesis gamma_positive : each i < n, 0 < gamma i.
Hypothesis triangular : each i < n, each j < n, (rank i < rank j)%nat -> B i j = 0.

Let before b i := (rank i <? b)%nat.
Let within b i := (rank i =? b)%nat.
Let stable_on inside := exists gamma m,
  (each i < n, 0 < gamma i) /\ 0 < m /\ margin_on n inside gamma B m.

Lemma restrict_next b x i :
  restrict (before (S b)) x i = restrict (before b) x i + restrict (within b) x i.
Proof.
  unfold restrict, before, within.
  destruct (Nat.ltb_spec (rank i) (S b)), (Nat.ltb_spec (rank i) b), (Nat.eqb_spec (rank i) b);
    lia || lra.
Qed.

(** The new block joins with its Γ times a small ε, which tames the input from earlier blocks. *)
Lemma one_more_block b m : 0 < m -> margin_on n (within b) gamma B m ->
  stable_on (before b) -> stable_on (before (S b)).
Proof.
  intros Hm Hnew (old & m0 & Hold & Hm0 & Hmargin).
  destruct (amplification_bounded n (fun i => gamma i ^ 2) B) as (nu & Hnu & HB); [intros; by_signs |].
  set (eps := m0 * m / nu). assert (Heps : 0 < eps) by (unfold eps; by_signs).
  exists (fun i => if before b i then old i else eps * gamma i), (Rmin (m0 / 2) (eps * m / 2)).
  split; [intros i Hi; destruct (before b i); by_signs |]. split; [apply Rmin_pos; by_signs |].
  intros x. specialize (Hmargin x). specialize (Hnew x).
  set (y := restrict (before b) x) in *. set (z := restrict (within b) x) in *. specialize (HB y).
  assert (Hsplit : forall i, times n B (restrict (before (S b)) x) i = times n B y i + times n B z i).
  { intros i. unfold times. termwise j Hj. rewrite restrict_next. unfold y, z. ring. }
  assert (Hdisjoint : forall i, if before b i then z i = 0 else y i = 0).
  { intros i. unfold y, z, restrict, before, within.
    destruct (Nat.ltb_spec (rank i) b), (Nat.eqb_spec (rank i) b); auto; lia. }
  assert (Hflow : each i < n, before b i = true -> times n B z i = 0).
  { intros i Hi Hb%Nat.ltb_lt. unfold times. termwise j Hj. unfold z, restrict, within.
    destruct (Nat.eqb_spec (rank j) b); [rewrite triangular by lia |]; ring. }
  apply Rle_trans with (m0 / 2 * norm2 n y + eps * m / 2 * norm2 n z).
  { termwise i Hi. rewrite restrict_next. fold y z. specialize (Hdisjoint i).
    pose proof (Rmin_l (m0 / 2) (eps * m / 2)). pose proof (Rmin_r (m0 / 2) (eps * m / 2)).
    pose proof (pow2_ge_0 (y i)). pose proof (pow2_ge_0 (z i)).
    destruct (before b i); rewrite Hdisjoint; nra. }
  apply Rle_trans with (form n old B y + eps * form n gamma B z - eps * m / 2 * norm2 n z
                        - eps / m / 2 * squared n (fun i => gamma i ^ 2) (times n B y)).
  { apply (Rmult_le_compat_l eps) in Hnew; [| lra].
    apply (Rmult_le_compat_l (eps / m / 2)) in HB; [| by_signs].
    replace (eps / m / 2 * (nu * norm2 n y)) with (m0 / 2 * norm2 n y) in HB
      by (unfold eps; field; lra). lra. }
  termwise i Hi. rewrite Hsplit, restrict_next. fold y z.
  assert (Hsquare : 0 <= eps / m / 2 * (m * z i + gamma i * times n B y i) ^ 2) by by_signs.
  assert (Hcancel : eps / m * m = eps) by (field; lra).
  specialize (Hdisjoint i). specialize (Hflow i Hi). destruct (before b i).
  - rewrite Hflow, Hdisjoint in * by reflexivity. lra.
  - rewrite Hdisjoint. revert Hsquare Hcancel. generalize (eps / m). intros r Hsquare <-. lra.
Qed.

Theorem blocks_suffice count : (each i < n, (rank i < count)%nat) ->
  (each b < count, exists m, 0 < m /\ margin_on n (within b) gamma B m) -> diagonally_stable n B.
Proof.
  intros Hrank Hblocks. assert (stable_on (before count)) as (gamma' & m & Hgamma & Hm & H).
  { clear Hrank. induction count as [| b IH].
    - exists gamma, 1. repeat split; [assumption | lra |].
      intros x. termwise i Hi. unfold restrict at 1 2. cbn. lra.
    - destruct (Hblocks b) as (m & Hm & H); auto. apply (one_more_block b m); auto. }
  exists gamma', m. repeat split; auto.
  apply (margin_everywhere n (before count)); [| assumption].
  intros i Hi. now apply Nat.ltb_lt, Hrank.
Qed.
End Blocks.

(** * Refutations *)

Lemma has_gamma_transpose n B : has_gamma n B -> has_gamma n (fun i j => B j i).
Proof.
  intros (gamma & Hgamma & H). exists (fun i => / gamma i). split; [intros; by_signs |].
  intros x (k & Hk & Hx). eapply Rlt_le_trans; [apply (H (fun i => x i / gamma i)) |].
  - exists k. split; [assumption |]. specialize (Hgamma k Hk).
    apply Rmult_integral_contrapositive_currified; [| apply Rinv_neq_0_compat]; lra.
  - rewrite !form_double. apply double_sum_le. intros i Hi j Hj.
    pose proof (Hgamma i Hi). pose proof (Hgamma j Hj). right. field. lra.
Qed.

(** For X = Σ d_k v_k v_k', the sum of γ_i (BX)_ii is that of d_k v_k'ΓB v_k. *)
Theorem witness_refutes n B count (d : vector) (v : nat -> vector) : (0 < count)%nat ->
  (each k < count, 0 < d k /\ exists i, (i < n)%nat /\ v k i <> 0) ->
  (each i < n, sum count (fun k => d k * v k i * times n B (v k) i) <= 0) -> ~ has_gamma n B.
Proof.
  intros Hcount Hv Hdiagonal (gamma & Hgamma & Hdefinite).
  set (term := fun k => d k * form n gamma B (v k)).
  assert (Hterm : each k < count, 0 < term k).
  { intros k Hk. destruct (Hv k Hk). unfold term. by_signs. }
  assert (term O <= sum count term) by (apply term_le_sum; auto using Rlt_le).
  enough (sum count term <= 0) by (specialize (Hterm O Hcount); lra).
  rewrite (sum_eq _ _ (fun k => sum n (fun i => gamma i * (d k * v k i * times n B (v k) i)))).
  - rewrite sum_swap. termwise i Hi. rewrite <- sum_scale.
    specialize (Hdiagonal i Hi). specialize (Hgamma i Hi). nra.
  - intros k Hk. unfold term. termwise i Hi. ring.
Qed.
