# The papers' own results, as they print them. They are quoted for context and never computed with.
# A column's `scale` is the factor from our stored value to the unit that the paper prints.

papers:
  - name: Paper 1
    citation: >-
      Bin Li and Hanjun Deng, "Bilateral Personalized Dialogue Generation with Contrastive Learning"
    conditions: >-
      It measures Chinese PersonalDialog, with an LCCC backbone and its own persona classifier.
      It prints BPAcc and F1 as percentages. Its BLEU appears to be times 1,000 (the sentence after
      its eq. 36), although its discussion calls the differences percentages.
    classifier_accuracy: {persona: 0.902, relevance: 0.804}  # by five-fold cross-validation
    columns:
      - {metric: bpacc, name: BPAcc, scale: 100, digits: 2}
      - {metric: bleu2, name: BLEU, scale: 1000, digits: 2}
      - {metric: f1, name: F1, scale: 100, digits: 2}
      - {metric: distinct, name: Distinct, scale: 1, digits: 3}
      - {metric: ppl, name: PPL, scale: 1, digits: 2}
    tables:
      - title: tables I and III, systems and ablations on the random set
        set: random
        rows:  # the paper's name for the system, and its figures
          s2s: ["S2S + Atten.", [9.71, 3.18, 4.32, 0.098, 87.41]]
          transformer: ["Trans.", [11.84, 3.27, 7.48, 0.187, 77.55]]
          ttransfo: ["TTransfo.", [15.43, 6.33, 10.40, 0.255, 47.48]]
          ttransfo_p: ["TTransfo.+P", [44.68, 6.27, 10.11, 0.251, 52.14]]
          lconv: ["LConv.", [12.41, 3.38, 7.52, 0.243, 51.32]]
          lconv_p: ["LConv.+P", [51.36, 6.02, 8.81, 0.234, 55.04]]
          pwdwp: ["PWDWP", [63.13, 10.56, 10.47, 0.280, 60.33]]
          bpdg: ["BPDG", [64.63, 11.66, 11.30, 0.282, 61.93]]
          bpdg_alpha: ["BPDG, alpha = 1", [87.12, 10.64, 10.97, 0.279, 60.55]]
          bpdg_beta: ["BPDG, beta = 1", [82.42, 10.32, 10.52, 0.274, 60.12]]
          bpdg_gamma: ["BPDG, gamma = 1", [52.11, 8.34, 10.22, 0.272, 59.92]]
          bpdg_no_lm: ["w/o LM", [40.42, 9.21, 10.27, 0.273, 60.17]]
          bpdg_no_paf: ["w/o PAF", [47.12, 8.06, 10.51, 0.267, 57.34]]
          bpdg_no_pret: ["w/o PreT", [42.19, 4.71, 8.74, 0.247, 88.89]]
          bpdg_no_pemb: ["w/o PEmb", [43.24, 9.12, 11.01, 0.270, 63.12]]
          bpdg_no_cmim: ["w/o CMIM", [60.14, 8.13, 8.83, 0.301, 61.93]]
      - title: tables II and IV, systems and ablations on the biased set
        set: biased
        rows:
          s2s: ["S2S + Atten.", [22.42, 4.32, 4.71, 0.116, 97.53]]
          transformer: ["Trans.", [29.14, 6.89, 8.07, 0.251, 79.23]]
          ttransfo: ["TTransfo.", [43.12, 15.22, 15.93, 0.268, 49.59]]
          ttransfo_p: ["TTransfo.+P", [60.25, 15.55, 16.27, 0.260, 57.63]]
          lconv: ["LConv.", [42.73, 10.03, 9.09, 0.270, 56.41]]
          lconv_p: ["LConv.+P", [57.43, 12.13, 10.02, 0.263, 58.74]]
          pwdwp: ["PWDWP", [88.19, 17.21, 16.40, 0.285, 60.81]]
          bpdg: ["BPDG", [92.14, 24.64, 18.05, 0.287, 58.59]]
          bpdg_alpha: ["BPDG, alpha = 1", [93.75, 23.51, 17.97, 0.286, 61.77]]
          bpdg_beta: ["BPDG, beta = 1", [91.12, 24.72, 18.52, 0.285, 60.11]]
          bpdg_gamma: ["BPDG, gamma = 1", [57.62, 17.51, 17.01, 0.282, 62.66]]
          bpdg_no_lm: ["w/o LM", [69.54, 20.96, 17.87, 0.254, 62.50]]
          bpdg_no_paf: ["w/o PAF", [77.22, 16.95, 17.15, 0.240, 60.34]]
          bpdg_no_pret: ["w/o PreT", [74.57, 13.56, 15.12, 0.232, 77.52]]
          bpdg_no_pemb: ["w/o PEmb", [74.41, 18.79, 17.44, 0.249, 61.19]]
          bpdg_no_cmim: ["w/o CMIM", [87.11, 17.22, 16.12, 0.312, 58.59]]

  - name: Paper 2
    citation: >-
      Zhenfeng Han, Sai Zhang and Xiaowang Zhang, "Improving Persona Consistency of Dialogue
      Generation by Constructing Negative Word Set"
    conditions: >-
      It measures English PersonaChat with its own consistency classifier, and prints shares as
      percentages. Our Consi. and Contr. are entailed and contradicted, by a judge whose threshold
      is set on human replies. The half of its table that people rated is left out.
    shows_references: true  # the judge's verdicts are read against those on human replies
    columns:
      - {metric: entailed, name: Consi., scale: 100, digits: 1}
      - {metric: contradicted, name: Contr., scale: 100, digits: 1}
      - {metric: ppl, name: PPL, scale: 1, digits: 1}
    tables:
      - title: table 1, negative word sets, with ours on the random set
        set: random
        rows:
          mle: ["MLE baseline", [61.8, 14.2, 13.9]]
          mle_ul: ["+UL", [63.2, 12.3, 13.7]]
          mle_ul_cn: ["+UL+ConceptNet", [63.9, 11.2, 13.7]]
